// What a row of instructions.def says. The assembler, the printer, the checks, provenance, timing,
// `explain` and the manual's reference all follow it.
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
  // The rest of the operands, which go into an `OperandList`:
  BlockLists,   // nothing, or 15 more pairs of a block of dst and one of src
  SortedLists,  // the length of Src0, then one to three more lists, each with its length
};

// The part of an `Op` that a key sets.
// clang-format off
enum class Field : std::uint8_t {
  Repeat, Mode, Base,
  DstBlock, Src0Block, Src1Block, DstRepeat, Src0Repeat, Src1Repeat, BitsRepeat,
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

// How the profile's figure gives the length of a repeat.
enum class Pacing : std::uint8_t {
  CyclesPerRepeat,
  ByActiveBlocks,  // the same, with other figures for f16 and for a partly active repeat
  LanesPerBeat,    // a repeat is cut into beats of one cycle, and idle ones are skipped
  LanesPerCycle,
  BytesPerCycle,
};

// These have no default, so a row that leaves one out does not compile.
struct Rate {
  constexpr Rate(Pacing how, std::string_view parameter) : pacing(how), key(parameter) {}

  Pacing pacing;
  std::string_view key;  // in the profile; the latency's key follows from the row's name
};

// Where dst may lie over a source. No repeat may read what an earlier one wrote, but to accumulate.
enum class OverlapRule : std::uint8_t {
  InPlace,       // lane on lane
  Accumulates,   // the same, and src1 may carry one repeat's result into the next
  WithinRepeat,  // anywhere, since a repeat reads everything first
  Never,         // not over src0 at all
};

// What happens to an operand on its way to the result, as provenance tells routes apart.
// clang-format off
enum class Route : std::uint8_t {
  Moves, Adds, Larger, Smaller, Multiplies,
  Scales, Offsets,  // by SCALAR, which may leave it as it is
  Other,
};
// clang-format on

struct Routes {
  constexpr Routes(Route all) : Routes(all, all) {}
  constexpr Routes(Route first, Route second, Route old_dst = Route::Other)
      : src0(first), src1(second), dst(old_dst) {}

  Route src0;  // also that of the bits
  Route src1;  // or of SCALAR
  Route dst;
};

// A register that V fills and S reads.
enum class Latch : std::uint8_t { Accumulator, MaxMin, KeptCount, MergeCounts };

inline constexpr std::size_t kLatchCount = 4;

struct Traits {
  bool reads_dst = false;
  bool two_types = false;      // dst may have another type than the sources
  bool bit_by_bit = false;     // each bit of the result comes from the same bit of the sources
  std::optional<Latch> latch;  // that it fills, or reads
  std::optional<Role> compare_register;  // the operand that is not written, since it lies there
  TypeSet unportable;                    // of its types, those that the vendor's headers refuse
};

struct Instruction {
  Opcode opcode;
  std::string_view name;  // the Ascend C name that programs use
  Family family;
  std::string_view mnemonic;  // the hardware's; empty if there is none
  // The newer API's name, if it was renamed. For a reduction this is the template's name followed
  // by its ReduceType, as in `ReduceRepeatSum`.
  std::string_view new_name;
  std::span<const Argument> arguments;
  std::span<const Key> keys;
  TypeSet types;  // of `element_type`; empty if the instruction has no type
  Rate rate;
  OverlapRule overlap;
  Routes routes;
  std::string_view summary;
  Traits traits = {};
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
inline bool has_two_types(Opcode opcode) { return instruction(opcode).traits.two_types; }
// Whether `Op::scalar` numbers an `OperandList` of the trace.
constexpr bool has_operand_list(Opcode opcode) {
  return family_of(opcode) == Family::ListTranspose || family_of(opcode) == Family::Merge;
}
// Bits, offsets and indices are no elements: a suffix leaves their type alone, and it need not
// match the instruction's.
bool holds_elements(Opcode opcode, Role role);

std::int64_t get_field(const Op& op, Field field);
// `value` must lie in the key's range.
void set_field(Op& op, Field field, std::int64_t value);

// The rounding modes that Cast has for a pair of types; none if the pair is not supported.
std::vector<RoundMode> cast_modes(DataType to, DataType from);

}  // namespace vusim
