// The reductions and basic arithmetic, lane by lane from their definition. It shares no addressing,
// masking or rounding code with the simulator, and is as slow as it is plain.
#pragma once

#include <bit>
#include <cstring>
#include <map>
#include <optional>

#include "isa/table/op.h"
#include "tests/isa/naive_half.h"

namespace vusim::naive {

class Core {
 public:
  // `op` has its mask and modes stamped on it.
  Core(const Op& op, std::vector<std::uint8_t> memory)
      : op_(op), memory_(std::move(memory)), size_(op[Role::Dst].type == DataType::F16 ? 2 : 4) {}

  std::vector<std::uint8_t> run() {
    const bool counting = op_.mask_mode == MaskMode::Counter;
    const int repeats =
        static_cast<int>(counting ? (op_.mask.low + lanes() - 1) / lanes() : op_.repeat);
    for (repeat_ = 0; repeat_ < repeats; ++repeat_) {
      if (is_reduction(op_.opcode)) {
        reduce();
      } else {
        for (int lane = 0; lane < lanes(); ++lane) {
          if (active(lane)) put(address(Role::Dst, lane), encode(elementwise(lane)));
        }
      }
      for (const auto& [address, byte] : pending_) memory_.at(address) = byte;
      pending_.clear();
    }
    return memory_;
  }

 private:
  [[nodiscard]] int lanes() const { return 256 / size_; }

  [[nodiscard]] bool active(int lane) const {
    if (op_.mask_mode == MaskMode::Counter)
      return repeat_ * lanes() + lane < static_cast<int>(op_.mask.low);
    return (((lane < 64 ? op_.mask.low : op_.mask.high) >> (lane % 64)) & 1) != 0;
  }

  [[nodiscard]] std::int64_t address(Role role, int lane) const {
    const int per_block = 32 / size_;
    return op_[role].address.count() + size_ * (lane % per_block) +
           32 * (repeat_ * op_[role].repeat_stride + lane / per_block * op_[role].block_stride);
  }

  [[nodiscard]] double decode(std::uint32_t bits) const {
    return size_ == 2 ? half_value(static_cast<std::uint16_t>(bits)) : std::bit_cast<float>(bits);
  }

  [[nodiscard]] std::uint32_t encode(double value) const {
    if (size_ == 4)
      return std::isnan(value) ? 0x7FC0'0000
                               : std::bit_cast<std::uint32_t>(static_cast<float>(value));
    if (!op_.saturate) return nearest_half(value);
    return std::isnan(value) ? 0 : nearest_half(std::clamp(value, -65504.0, 65504.0));
  }

  [[nodiscard]] double get(Role role, int lane) const {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &memory_.at(address(role, lane)), size_);
    return decode(bits);
  }

  void put(std::int64_t address, std::uint32_t bits) {
    for (int byte = 0; byte < size_; ++byte) pending_[address + byte] = bits >> (8 * byte);
  }

  static bool beats(double a, double b, bool maximum) {
    if (std::isnan(a) || std::isnan(b)) return !std::isnan(b);
    if (a == b) return std::signbit(a) != std::signbit(b) && std::signbit(b) == maximum;
    return (a > b) == maximum;
  }

  [[nodiscard]] double elementwise(int lane) const {
    if (op_.opcode == Opcode::Duplicate) return decode(static_cast<std::uint32_t>(op_.scalar));
    const double a = get(Role::Src0, lane);
    const double b = get(Role::Src1, lane);
    if (op_.opcode == Opcode::Add) return a + b;
    if (op_.opcode == Opcode::Sub) return a - b;
    if (op_.opcode == Opcode::Mul) return a * b;
    if (op_.opcode == Opcode::Div) return a / b;
    return beats(b, a, op_.opcode == Opcode::Max) ? b : a;
  }

  [[nodiscard]] double tree_sum(int first, int count) const {
    if (count == 1) return active(first) ? get(Role::Src0, first) : 0.0;
    return decode(encode(tree_sum(first, count / 2) + tree_sum(first + count / 2, count / 2)));
  }

  [[nodiscard]] std::optional<int> best_lane(int first, int count) const {
    const bool maximum =
        op_.opcode == Opcode::BlockReduceMax || op_.opcode == Opcode::WholeReduceMax;
    std::optional<int> best;
    for (int lane = first; lane < first + count; ++lane) {
      if (!active(lane)) continue;
      if (!best || beats(get(Role::Src0, lane), get(Role::Src0, *best), maximum)) best = lane;
    }
    return best;
  }

  // The slots that one group of lanes fills.
  [[nodiscard]] std::vector<std::uint32_t> slots(int first, int count, int best) const {
    if (is_sum(op_.opcode)) return {encode(tree_sum(first, count))};
    const std::uint32_t value = encode(get(Role::Src0, best));
    const auto index = static_cast<std::uint32_t>(best);
    const auto order = count == lanes() ? op_.mode_as<ReduceOrder>() : ReduceOrder::Value;
    if (order == ReduceOrder::ValueIndex) return {value, index};
    if (order == ReduceOrder::IndexValue) return {index, value};
    if (order == ReduceOrder::Value) return {value};
    return size_ == 2 ? std::vector<std::uint32_t>{index, 0} : std::vector{index};
  }

  void reduce() {
    const bool by_block = op_.opcode <= Opcode::BlockReduceMin;
    const int group = op_.opcode == Opcode::PairReduceSum ? 2 : by_block ? 32 / size_ : lanes();
    const int groups = lanes() / group;
    for (int index = 0; index < groups; ++index) {
      const std::optional<int> best = best_lane(index * group, group);
      if (!best) continue;
      const std::vector<std::uint32_t> results = slots(index * group, group, *best);
      std::int64_t slot =
          (repeat_ * op_[Role::Dst].repeat_stride * groups + index) * std::ssize(results);
      for (const std::uint32_t bits : results)
        put(op_[Role::Dst].address.count() + size_ * slot++, bits);
    }
  }

  const Op& op_;
  std::vector<std::uint8_t> memory_;
  int size_;
  int repeat_ = 0;
  std::map<std::int64_t, std::uint8_t> pending_;  // a repeat writes only after all its reads
};

}  // namespace vusim::naive
