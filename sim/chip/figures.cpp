#include "sim/chip/figures.h"

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "isa/table/instruction_table.h"
#include "profile_keys.h"

namespace vusim {
namespace {

class FigureReader {
 public:
  explicit FigureReader(std::span<const ChipParameter> parameters) : parameters_(parameters) {}

  template <class T>
  void operator()(Figure<T>& figure, std::string_view key) const {
    const std::size_t index = position_of(key);
    figure.parameter = static_cast<std::uint8_t>(index);
    if constexpr (std::is_same_v<T, double>) {
      figure.value = parameters_[index].value;
    } else {
      figure.value = T{static_cast<std::int64_t>(parameters_[index].value)};
    }
  }

 private:
  [[nodiscard]] std::size_t position_of(std::string_view key) const {
    const auto index = static_cast<std::size_t>(
        std::ranges::find(parameters_, key, &ChipParameter::key) - parameters_.begin());
    if (index >= std::min(parameters_.size(), kMaxChipParameters)) {
      throw std::logic_error("the built-in chip profile lacks " + std::string(key));
    }
    return index;
  }

  std::span<const ChipParameter> parameters_;
};

// `MulAddDst` gives `latency.mul_add_dst`.
class LatencyKey {
 public:
  constexpr LatencyKey(Opcode opcode, std::string_view name, DataType type) {
    append("latency.");
    bool after_small = false;
    for (const char letter : is_transfer(opcode) ? "UbCopy" : name) {
      const bool capital = letter >= 'A' && letter <= 'Z';
      if (capital && after_small) append("_");
      after_small = letter >= 'a';
      letters_[size_++] = capital ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    if (is_timed_as_reduction(opcode)) append(type == DataType::F16 ? "_f16" : "_f32");
  }

  [[nodiscard]] constexpr std::string_view text() const { return {letters_.data(), size_}; }

 private:
  constexpr void append(std::string_view more) {
    for (const char letter : more) letters_[size_++] = letter;
  }

  std::array<char, 64> letters_{};
  std::size_t size_ = 0;
};

constexpr bool runs_on_v(Opcode opcode) { return is_vector(opcode) || is_transfer(opcode); }

constexpr bool profile_has_latency(Opcode opcode, std::string_view name) {
  const LatencyKey key(opcode, name, DataType::F32);
  return !runs_on_v(opcode) || std::ranges::count(kProfileKeys, key.text()) == 1;
}

#define VUSIM_INSTRUCTION(Name, ...)                      \
  static_assert(profile_has_latency(Opcode::Name, #Name), \
                "910b.toml lacks the latency "            \
                "of " #Name);
#include "isa/table/instructions.def"
#undef VUSIM_INSTRUCTION
static_assert(std::size(kProfileKeys) <= kMaxChipParameters);

void read_rows(const FigureReader& read, ChipFigures& figures) {
  for (const Instruction& row : instructions()) {
    if (!runs_on_v(row.opcode)) continue;
    const auto index = static_cast<std::size_t>(row.opcode);
    read(figures.rate.of[index], row.rate.key);
    read(figures.latency[index].f16, LatencyKey(row.opcode, row.name, DataType::F16).text());
    read(figures.latency[index].other, LatencyKey(row.opcode, row.name, DataType::F32).text());
  }
  read(figures.rate.block_reduce_f16, "rate.block_reduce_f16");
  read(figures.rate.block_reduce_f32_partial, "rate.block_reduce_f32_partial");
}

void read_memory(const FigureReader& read, ChipFigures& figures) {
  read(figures.gm.read_rate, "gm.read_rate");
  read(figures.gm.write_rate, "gm.write_rate");
  read(figures.gm.read_latency, "gm.read_latency");
  read(figures.gm.write_latency, "gm.write_latency");
  read(figures.gm.bandwidth, "gm.bandwidth");
  read(figures.gm.first_read, "gm.first_read");
  read(figures.gm.write_back_cost, "gm.write_back_cost");
  read(figures.gm.instruction, "gm.instruction");
  read(figures.gm.burst, "gm.burst");
  read(figures.gm.in_flight, "gm.in_flight");
  read(figures.l2.size, "l2.size");
  read(figures.l2.read_rate, "l2.read_rate");
  read(figures.l2.read_latency, "l2.read_latency");
  read(figures.l2.bandwidth, "l2.bandwidth");
  read(figures.l2.read_turn, "l2.read_turn");
  read(figures.l2.write_turn, "l2.write_turn");
  read(figures.l2.slices, "l2.slices");
}

}  // namespace

ChipFigures figures_from(std::span<const ChipParameter> parameters) {
  static std::atomic<std::uint64_t> made{0};
  const FigureReader read(parameters);
  ChipFigures figures;
  figures.serial = ++made;
  read(figures.cores, "cores");
  read(figures.clock_mhz, "clock_mhz");
  read(figures.scalar.dispatch, "scalar.dispatch");
  read(figures.scalar.queue_depth, "scalar.queue_depth");
  read(figures.scalar.head, "scalar.head");
  read(figures.scalar.mask_head, "scalar.mask_head");
  read(figures.scalar.operation, "scalar.operation");
  read(figures.scalar.read_ub, "scalar.read_ub");
  read(figures.scalar.write_ub, "scalar.write_ub");
  read(figures.scalar.read_gm, "scalar.read_gm");
  read(figures.scalar.write_gm, "scalar.write_gm");
  read(figures.scalar.read_register, "scalar.read_register");
  read(figures.scalar.sync_all, "scalar.sync_all");
  read(figures.scalar.set_up, "scalar.set_up");
  read(figures.scalar.queue_call, "scalar.queue_call");
  read(figures.scalar.view, "scalar.view");
  read(figures.scalar.step, "scalar.step");
  read(figures.scalar.data_cache, "scalar.data_cache");
  read(figures.vector.mask_delay, "vector.mask_delay");
  read(figures.vector.elementwise_interval, "vector.elementwise_interval");
  read(figures.vector.reduction_interval, "vector.reduction_interval");
  read(figures.vector.write_lead, "vector.write_lead");
  read_memory(read, figures);
  read(figures.launch.base, "launch.base");
  read(figures.launch.per_block, "launch.per_block");
  read_rows(read, figures);
  return figures;
}

}  // namespace vusim
