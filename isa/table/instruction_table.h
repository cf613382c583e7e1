// One row per instruction. The assembler, the printer, the operand checks, `explain` and the
// manual's reference all read this table; a new instruction is a row, a kernel and its timing.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "isa/table/op.h"

namespace vusim {

// What is written at one position after the mnemonic.
enum class Argument : std::uint8_t {
  Dst,  // memory operands, by their Role
  Src0,
  Src1,
  Bits,
  Scalar,          // an expression or a register: `Op::scalar` or `Op::scalar_register`
  ResultRegister,  // the next of `Op::result_registers`
  Mask,            // `N`, or `HIGH, LOW`
  Switch,          // `on` or `off`, as 1 or 0 in `Op::scalar`
  Pipe,            // `Op::barrier`
  Flag,            // `FROM_TO, ID`
  Assignment,      // `s1 = EXPR`
};

// The part of an `Op` that a key sets.
// clang-format off
enum class Field : std::uint8_t {
  Repeat, Mode, Base,
  DstBlock, Src0Block, Src1Block, DstRepeat, Src0Repeat, Src1Repeat,
  BurstBytes, SrcGap, DstGap, Cache, LeftPad, RightPad,
  PadValue,  // a SCALAR rather than an integer; giving it sets `Burst::has_pad_value`
};
// clang-format on

struct Key {
  std::string_view name;
  Field field;
  std::int64_t fallback;  // the default
  std::int64_t max;       // the largest value that the hardware encodes; the smallest is 0
  std::string_view unit;
  std::span<const std::string_view> choices = {};  // if any, the value is written as one of these
  bool required = false;
};

class TypeSet {
 public:
  constexpr TypeSet() = default;
  constexpr TypeSet(std::initializer_list<DataType> types) {
    for (const DataType type : types) bits_ |= 1U << static_cast<unsigned>(type);
  }
  [[nodiscard]] constexpr bool contains(DataType type) const {
    return ((bits_ >> static_cast<unsigned>(type)) & 1U) != 0;
  }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }

 private:
  unsigned bits_ = 0;
};

// Instructions of one family share their operands' shapes.
// clang-format off
enum class Family : std::uint8_t {
  BlockReduce, WholeReduce, PairReduce, Binary, Unary, WithScalar, Duplicate, Cast, Brcb, Compare,
  Select, Gather, Copy, Transpose, Transfer, Control, Scalar, Sync, Discard,
};
// clang-format on

struct Instruction {
  Opcode opcode;
  std::string_view name;      // the Ascend C name that programs use
  std::string_view mnemonic;  // the hardware's; empty if there is none
  // The newer API's name, if it was renamed. For a reduction this is the template's name followed
  // by its ReduceType, as in `ReduceRepeatSum`.
  std::string_view new_name;
  Family family;
  std::span<const Argument> arguments;
  std::span<const Key> keys;
  TypeSet types;  // of `element_type`; empty if the instruction has no type
  std::string_view summary;
};

// In Opcode order.
extern const std::array<Instruction, kOpcodeCount> kInstructions;

inline std::span<const Instruction> instructions() { return kInstructions; }
inline const Instruction& instruction(Opcode opcode) {
  return kInstructions[static_cast<std::size_t>(opcode)];
}
std::string_view name_of(Opcode opcode);
// By any of its names, ignoring letter case and underscores. Discard has no name here.
const Instruction* find_instruction(std::string_view name);
// The instruction meant when the last operand is a SCALAR: CompareScalar for Compare, and
// SelectScalar for Select.
std::optional<Opcode> scalar_form(Opcode opcode);

// Whether the instruction has a memory operand in this role.
inline bool has_operand(Opcode opcode, Role role) {
  static_assert(static_cast<int>(Argument::Bits) == static_cast<int>(Role::Bits));
  for (const Argument argument : instruction(opcode).arguments) {
    if (argument == static_cast<Argument>(role)) return true;
  }
  return false;
}
// Whether the destination's type may differ from the sources', so that a suffix has two parts.
constexpr bool has_two_types(Opcode opcode) {
  return opcode == Opcode::Cast || opcode == Opcode::Axpy || opcode == Opcode::MulAddDst;
}
// Compare's destination, Select's bits and Gather's offsets hold no elements: a suffix leaves their
// type alone, and it need not match the instruction's.
bool holds_elements(Opcode opcode, Role role);

std::int64_t get_field(const Op& op, Field field);
// `value` must lie in the key's range.
void set_field(Op& op, Field field, std::int64_t value);

// The rounding modes that Cast has for a pair of types; none if the pair is not supported.
std::vector<RoundMode> cast_modes(DataType to, DataType from);

}  // namespace vusim
