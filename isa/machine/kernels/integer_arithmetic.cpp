// Elementwise arithmetic, logic and shifts on integers. Results wrap.
#include <algorithm>

#include "isa/machine/kernels/kernels.h"

namespace vusim {
namespace {

std::int64_t shift_left(DataType type, std::int64_t value, std::int64_t count) {
  const auto shifted = static_cast<std::int64_t>(static_cast<std::uint64_t>(value) << count);
  if (is_unsigned(type)) return shifted;
  const auto magnitude = static_cast<std::int64_t>(low_bits(bits_of(type) - 1));
  return (shifted & magnitude) | (value & ~magnitude);
}

std::int64_t shift_right(const Op& op, std::int64_t value, std::int64_t count) {
  const bool rounds = op.mode_as<ShiftRounding>() == ShiftRounding::On &&
                      !is_unsigned(element_type(op)) && count > 0;
  return (value >> count) + (rounds ? (value >> (count - 1)) & 1 : 0);
}

std::int64_t integer_result(const Op& op, DataType type, std::int64_t a, std::int64_t b) {
  // A count from a register is known too late to be refused.
  const std::int64_t count = std::clamp<std::int64_t>(b, 0, bits_of(type));
  // clang-format off
  switch (op.opcode) {
    case Opcode::Add:
    case Opcode::Adds: return a + b;
    case Opcode::Sub: return a - b;
    case Opcode::Mul:
    case Opcode::Muls: return a * b;
    case Opcode::Max:
    case Opcode::Maxs: return std::max(a, b);
    case Opcode::Min:
    case Opcode::Mins: return std::min(a, b);
    case Opcode::Relu: return std::max<std::int64_t>(a, 0);
    case Opcode::And: return a & b;
    case Opcode::Or: return a | b;
    case Opcode::ShiftLeft: return shift_left(type, a, count);
    case Opcode::ShiftRight: return shift_right(op, a, count);
    default: return ~a;  // Not
  }
  // clang-format on
}

}  // namespace

void run_integer_arithmetic(Step& step) {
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
      first.set(bits, lane, static_cast<ElementBits>(integer_result(step.op, type, a, b)));
    });
    step.store(repeat, first);
  }
}

}  // namespace vusim
