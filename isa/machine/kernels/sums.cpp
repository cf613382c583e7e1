// The three sums. Each is a balanced tree over adjacent lanes, rounded at every node; they differ
// only in how many levels of it they climb. Inactive lanes enter as +0.
#include <algorithm>
#include <bit>
#include <cmath>

#include "isa/machine/kernels/kernels.h"

namespace vusim {
namespace {

// Repeats summed side by side, which keeps the host's vectors full near the root of the tree.
constexpr std::int64_t kBatch = 8;

class TreeSummer {
 public:
  explicit TreeSummer(Step& step)
      : step_(step),
        source_(step[Role::Src0]),
        type_(element_type(step.op)),
        lanes_(lanes_per_repeat(step.op)),
        results_(step.op.opcode == Opcode::WholeReduceSum   ? 1
                 : step.op.opcode == Opcode::BlockReduceSum ? kBlocksPerRepeat
                                                            : lanes_ / 2) {}

  void run() {
    const Footprint& destination = step_[Role::Dst];
    // Adding to -0 changes nothing, not even a -0.
    if (destination.empty()) step_.core[Latch::Accumulator] = {type_, encode(type_, -0.0)};
    const std::int64_t count = source_.repeats.count;
    const bool in_place = count > 1 && destination.extent().overlaps(source_.extent());
    const std::int64_t batch = in_place ? 1 : kBatch;
    for (std::int64_t first = 0; first < count; first += batch) {
      const std::int64_t repeats = std::min(batch, count - first);
      step_.gm.prefetch(kRepeatBytes * repeats);
      sum_quickly(first, repeats);
      // An infinity or NaN anywhere in a tree reaches its root, so finite roots need no more care.
      if (!step_.units.all_finite(type_, sums_.data(), repeats * results_)) {
        for (std::int64_t i = 0; i < repeats; ++i) sum_carefully(first + i, results_of(i));
      }
      deliver(first, repeats);
    }
  }

 private:
  std::byte* results_of(std::int64_t index) {
    return sums_.data() + (size_of(type_) * (index * results_)).count();
  }

  void load_with_zeros(std::int64_t repeat, std::byte* lanes) const {
    if (source_.repeats.lanes(repeat).count() < lanes_) std::memset(lanes, 0, kRepeatBytes.count());
    source_.for_each_piece(repeat, [&](ByteRange run, Bytes offset) {
      std::memcpy(lanes + offset.count(), step_.core.at(run.begin), run.size().count());
    });
  }

  void sum_quickly(std::int64_t first, std::int64_t repeats) {
    const std::byte* lanes = sums_.data();
    if (source_.dense() && source_.repeats.lanes(first + repeats - 1).span() == lanes_) {
      lanes = step_.core.at(source_.address(first, 0));
    } else {
      for (std::int64_t i = 0; i < repeats; ++i) {
        load_with_zeros(first + i, sums_.data() + (kRepeatBytes * i).count());
      }
    }
    const int levels = std::countr_zero(static_cast<unsigned>(lanes_ / results_));
    step_.units.add_trees(type_, lanes, sums_.data(), static_cast<int>(repeats * lanes_), levels);
  }

  ElementBits add(ElementBits a, ElementBits b, Overflow place) {
    // The double is exact for f16; for f32 it has digits enough that rounding twice does no harm.
    const double sum = decode(type_, a) + decode(type_, b);
    const ElementBits rounded = encode(type_, sum);
    if (std::isfinite(sum) && std::isinf(decode(type_, rounded))) step_.note(place);
    return step_.settle(type_, rounded);
  }

  void sum_carefully(std::int64_t repeat, std::byte* results) {
    const int bits = bits_of(type_);
    LaneBytes tree;
    load_with_zeros(repeat, tree.bytes.data());
    for (std::int64_t nodes = lanes_ / 2, width = 2; nodes >= results_; nodes /= 2, width *= 2) {
      for (std::int64_t node = 0; node < nodes; ++node) {
        const Overflow place{repeat, node * width, (node + 1) * width - 1};
        tree.set(bits, node, add(tree.get(bits, 2 * node), tree.get(bits, 2 * node + 1), place));
      }
    }
    std::memcpy(results, tree.bytes.data(), (size_of(type_) * results_).count());
  }

  void deliver(std::int64_t first, std::int64_t repeats) {
    const Footprint& destination = step_[Role::Dst];
    if (destination.empty()) {
      for (std::int64_t i = 0; i < repeats; ++i) accumulate(first + i, results_of(i));
    } else if (destination.dense() &&
               destination.repeats.lanes(first + repeats - 1).span() == results_) {
      std::memcpy(step_.core.at(destination.address(first, 0)), sums_.data(),
                  results_of(repeats) - sums_.data());
    } else {
      for (std::int64_t i = 0; i < repeats; ++i) step_.store(first + i, results_of(i));
    }
  }

  void accumulate(std::int64_t repeat, const std::byte* result) {
    ElementBits sum = 0;
    std::memcpy(&sum, result, size_of(type_).count());
    ElementBits& total = step_.core[Latch::Accumulator].value;
    if (type_ == DataType::F32) {
      const float rounded = std::bit_cast<float>(static_cast<std::uint32_t>(total)) +
                            std::bit_cast<float>(static_cast<std::uint32_t>(sum));
      if (std::isfinite(rounded)) {
        total = std::bit_cast<std::uint32_t>(rounded);
        return;
      }
    }
    total = add(total, sum, {.repeat = repeat, .in_accumulator = true});
  }

  Step& step_;
  const Footprint& source_;
  DataType type_;
  int lanes_;
  int results_;  // per repeat
  alignas(32) std::array<std::byte, kBatch * kRepeatBytes.count()> sums_;
};

}  // namespace

void run_sum(Step& step) {
  if (!step[Role::Src0].empty()) TreeSummer(step).run();
}

}  // namespace vusim
