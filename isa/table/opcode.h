// Every instruction, by its Ascend C name, and its family. instructions.def has the rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace vusim {

enum class Opcode : std::uint8_t {
#define VUSIM_INSTRUCTION(Name, ...) Name,
#include "isa/table/instructions.def"
#undef VUSIM_INSTRUCTION
};

// Instructions of one family share their operands' shapes: their footprints, and which lanes of
// the sources reach which of the result. A Discard is not hardware: it marks bytes as
// uninitialised.
// clang-format off
enum class Family : std::uint8_t {
  BlockReduce, WholeReduce, PairReduce, Binary, Unary, WithScalar, Duplicate, Cast, Brcb, Compare,
  Select, Gather, Copy,
  Transpose, BlockGather, Compact, ListTranspose, Sort, Merge, RegisterMove,
  Transfer, Control, Scalar, Sync, Discard,
};
// clang-format on

inline constexpr Family kFamilies[] = {
#define VUSIM_INSTRUCTION(Name, ItsFamily, ...) Family::ItsFamily,
#include "isa/table/instructions.def"
#undef VUSIM_INSTRUCTION
};

inline constexpr std::size_t kOpcodeCount = std::size(kFamilies);

constexpr Family family_of(Opcode op) { return kFamilies[static_cast<std::size_t>(op)]; }

constexpr bool is_reduction(Opcode op) { return family_of(op) <= Family::PairReduce; }
constexpr bool is_sum(Opcode op) {
  return op == Opcode::BlockReduceSum || op == Opcode::WholeReduceSum ||
         op == Opcode::PairReduceSum;
}
// The instructions that work in repeats on V. A DataCopy within the UB also runs on V.
constexpr bool is_vector(Opcode op) { return op < Opcode::DataCopy; }
// Those of them whose repeat is eight strided blocks of each operand.
constexpr bool works_in_blocks(Opcode op) { return family_of(op) <= Family::Copy; }
constexpr bool is_transfer(Opcode op) {
  return op == Opcode::DataCopy || op == Opcode::DataCopyPad;
}
constexpr bool is_mask_write(Opcode op) {
  return op >= Opcode::SetMaskCount && op <= Opcode::ResetMask;
}
constexpr bool uses_mask(Opcode op) {
  const Family family = family_of(op);
  if (family == Family::Compare) return op == Opcode::CompareToRegister;
  return family == Family::Compact || (works_in_blocks(op) && family != Family::Brcb);
}
// In counter mode the mask of these counts the lanes of each repeat, and `repeat` stays in force.
constexpr bool counts_per_repeat(Opcode op) {
  return family_of(op) == Family::Copy || family_of(op) == Family::Compact;
}
constexpr bool touches_memory(Opcode op) {
  return is_vector(op) || is_transfer(op) || op == Opcode::GetValue || op == Opcode::SetValue;
}
constexpr bool is_sync(Opcode op) { return op >= Opcode::PipeBarrier && op <= Opcode::SyncAll; }

}  // namespace vusim
