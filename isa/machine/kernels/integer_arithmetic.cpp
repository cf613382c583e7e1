// Elementwise arithmetic, logic and shifts on integers. Results wrap, unless they saturate.
#include <algorithm>

#include "isa/machine/kernels/arithmetic.h"

namespace vusim {
namespace {

// A count from a register is known too late to be refused.
std::int64_t shift_count(IntegerLane lane) {
  return std::clamp<std::int64_t>(lane.b, 0, bits_of(element_type(lane.op)));
}

}  // namespace

std::int64_t IntegerLane::fitted(std::int64_t exact) const {
  const DataType type = element_type(op);
  if (op.saturate) return decode_integer(type, encode_integer(type, exact));
  return decode_integer(type, static_cast<ElementBits>(exact) & low_bits(bits_of(type)));
}

std::int64_t shift_left(IntegerLane lane) {
  const DataType type = element_type(lane.op);
  const auto shifted =
      static_cast<std::int64_t>(static_cast<std::uint64_t>(lane.a) << shift_count(lane));
  if (is_unsigned(type)) return shifted;
  const auto magnitude = static_cast<std::int64_t>(low_bits(bits_of(type) - 1));
  return (shifted & magnitude) | (lane.a & ~magnitude);
}

std::int64_t shift_right(IntegerLane lane) {
  const std::int64_t count = shift_count(lane);
  const bool rounds = lane.op.mode_as<ShiftRounding>() == ShiftRounding::On &&
                      !is_unsigned(element_type(lane.op)) && count > 0;
  return (lane.a >> count) + (rounds ? (lane.a >> (count - 1)) & 1 : 0);
}

void run_integers(Step& step, std::int64_t (*compute)(IntegerLane)) {
  const DataType type = element_type(step.op);
  const int bits = bits_of(type);
  const bool two_sources = !step[Role::Src1].empty();
  const std::int64_t scalar = decode_integer(scalar_type(step.op), step.scalar);
  const Repeats& repeats = step[Role::Dst].repeats;
  LaneBytes first;
  LaneBytes second;
  for (std::int64_t repeat = 0; repeat < repeats.count; ++repeat) {
    step.load(Role::Src0, repeat, first);
    if (two_sources) step.load(Role::Src1, repeat, second);
    repeats.lanes(repeat).for_each([&](std::int64_t lane) {
      const std::int64_t a = decode_integer(type, first.get(bits, lane));
      const std::int64_t b = two_sources ? decode_integer(type, second.get(bits, lane)) : scalar;
      first.set(bits, lane, static_cast<ElementBits>(compute({step.op, a, b})));
    });
    step.store(repeat, first);
  }
}

}  // namespace vusim
