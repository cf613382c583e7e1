// Which bytes an operand touches. Execution, bounds, hazards and bank conflicts all get their
// addresses here.
//
// Lane i of repeat r lies at  base + r * repeat_stride + (i / B) * block_stride + (i % B) * size,
// where B lanes fill a block. The same shape describes a reduction's results (a lane is a result),
// Compare's and Select's bits (a lane is a bit) and a transfer (a repeat is a burst).
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "isa/table/op.h"

namespace vusim {

// The repeats that an operation really runs, and their active lanes, after mask and mode.
struct Repeats {
  std::int64_t count = 0;  // 0 if the operation does nothing
  Lanes body;
  Lanes tail;  // the last repeat's; continuous and no longer than `body` where the two differ

  [[nodiscard]] const Lanes& lanes(std::int64_t repeat) const {
    return repeat + 1 == count ? tail : body;
  }
};

// The lanes in a full repeat of a vector instruction; the wider type decides.
int lanes_per_repeat(const Op& op);
// For a vector instruction. A reduction's lanes are those of its source.
Repeats repeats_of(const Op& op);
// What one step of a reduction's destination repeat stride moves by.
Bytes result_unit(const Op& op);

struct Footprint {
  Space space = Space::Ub;
  int lane_bits = 8;
  Bytes base;
  Bytes block_stride = kBlockBytes;
  Bytes repeat_stride;
  Repeats repeats;

  [[nodiscard]] bool empty() const { return repeats.count == 0; }
  // The blocks of a repeat follow each other, so its lanes do too.
  [[nodiscard]] bool packed() const { return block_stride == kBlockBytes; }
  // All of it is one run of bytes, each touched once: `extent()`.
  [[nodiscard]] bool dense() const {
    return packed() && repeats.body.continuous() &&
           (repeats.count <= 1 || repeat_stride.count() * 8 == repeats.body.span() * lane_bits);
  }

  // For lanes narrower than a byte, the byte that holds the lane.
  [[nodiscard]] Bytes address(std::int64_t repeat, std::int64_t lane) const {
    const std::int64_t byte = lane * lane_bits >> 3;
    return base + repeat_stride * repeat + block_stride * (byte >> kBlockShift) +
           Bytes{byte & (kBlockBytes.count() - 1)};
  }

  // From the lowest byte touched to the highest.
  [[nodiscard]] ByteRange extent() const {
    if (empty()) return {base, base};
    if (!dense()) return scattered_extent();
    return {base, base + repeat_stride * (repeats.count - 1) + bytes_in(repeats.tail.span())};
  }

  // Calls `visit(ByteRange, Bytes offset)` for the bytes of one repeat, in lane order. `offset` is
  // where they would start if the blocks were packed.
  template <class Visit>
  void for_each_piece(std::int64_t repeat, Visit&& visit) const {
    const Bytes origin = base + repeat_stride * repeat;
    repeats.lanes(repeat).for_each_stretch([&](std::int64_t first, std::int64_t end) {
      Bytes from{first * lane_bits >> 3};
      const Bytes to = bytes_in(end);
      if (packed()) return visit(ByteRange{origin + from, origin + to}, from);
      while (from < to) {
        const std::int64_t block = from.count() >> kBlockShift;
        const Bytes stop = std::min(to, kBlockBytes * (block + 1));
        const Bytes shift = origin + (block_stride - kBlockBytes) * block;
        visit(ByteRange{shift + from, shift + stop}, from);
        from = stop;
      }
    });
  }

  // Calls `visit(ByteRange)` for the bytes of one repeat, in lane order.
  template <class Visit>
  void for_each_run(std::int64_t repeat, Visit&& visit) const {
    for_each_piece(repeat, [&](ByteRange run, Bytes) { visit(run); });
  }

  // Calls `visit(ByteRange)` until every byte touched is covered. Runs may repeat or overlap.
  template <class Visit>
  void for_each_run(Visit&& visit) const {
    if (empty()) return;
    if (dense()) return visit(extent());
    const std::int64_t distinct = repeat_stride == Bytes{0} ? 1 : repeats.count;
    for (std::int64_t repeat = 0; repeat < distinct; ++repeat) for_each_run(repeat, visit);
  }

 private:
  static constexpr int kBlockShift = 5;

  [[nodiscard]] Bytes bytes_in(std::int64_t lanes) const {
    return Bytes{(lanes * lane_bits + 7) >> 3};
  }
  [[nodiscard]] ByteRange scattered_extent() const;
};

// Empty if the operation has no such operand or touches nothing through it, like the destination
// of an accumulating WholeReduceSum, and for an operand that `is_scattered`.
Footprint footprint_of(const Op& op, Role role);

// The same for every role, and faster than one by one.
using Footprints = std::array<Footprint, kRoles.size()>;
Footprints footprints_of(const Op& op);

// Whether data or a list decides where the operand lies. `scattered_runs` has those addresses.
bool is_scattered(const Op& op, Role role);
// The bytes of one entry of the operation's `OperandList`.
Footprint footprint_of(const Op& op, const ListedOperand& listed);

// Whether a lane of the result may come from another place than the same lane of the sources.
bool chooses_lanes(Opcode opcode);
// Whether GatherMaskFixed's pattern keeps a lane.
constexpr bool pattern_keeps(int pattern, std::int64_t lane) {
  if (pattern == kEveryLanePattern) return true;
  return pattern <= 2 ? lane % 2 == pattern - 1 : lane % 4 == pattern - 3;
}

// Some vector instructions, and atomic copies, also read what they write.
bool reads_destination(const Op& op);

}  // namespace vusim
