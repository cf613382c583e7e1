// Every instruction, by its Ascend C name. `instruction_table.h` describes each.
#pragma once

#include <cstddef>
#include <cstdint>

namespace vusim {

// clang-format off
enum class Opcode : std::uint8_t {
  BlockReduceSum, BlockReduceMax, BlockReduceMin,
  WholeReduceSum, WholeReduceMax, WholeReduceMin, PairReduceSum,
  Add, Sub, Mul, Div, Max, Min, And, Or, MulAddDst, FusedMulAdd,
  Abs, Exp, Ln, Sqrt, Rsqrt, Reciprocal, Relu, Not,
  Adds, Muls, Maxs, Mins, LeakyRelu, Axpy, ShiftLeft, ShiftRight,
  Duplicate, Cast, Brcb, Compare, CompareScalar, Select, SelectScalar, Gather, Copy, Transpose,
  DataCopy, DataCopyPad,
  SetMaskCount, SetMaskNorm, SetVectorMask, ResetMask, SetSaturationFlag, SetDeqScale,
  GetValue, SetValue, GetAccVal, GetReduceMaxMinCount, Scalar,
  PipeBarrier, SetFlag, WaitFlag, SyncAll,
  // Not hardware: marks bytes as uninitialised. It costs nothing and is not counted.
  Discard,
};
// clang-format on

inline constexpr std::size_t kOpcodeCount = static_cast<std::size_t>(Opcode::Discard) + 1;

constexpr bool is_reduction(Opcode op) { return op <= Opcode::PairReduceSum; }
constexpr bool is_sum(Opcode op) {
  return op == Opcode::BlockReduceSum || op == Opcode::WholeReduceSum ||
         op == Opcode::PairReduceSum;
}
// The instructions that work in repeats on V. A DataCopy within the UB also runs on V.
constexpr bool is_vector(Opcode op) { return op <= Opcode::Transpose; }
constexpr bool is_transfer(Opcode op) {
  return op == Opcode::DataCopy || op == Opcode::DataCopyPad;
}
constexpr bool is_mask_write(Opcode op) {
  return op >= Opcode::SetMaskCount && op <= Opcode::ResetMask;
}
constexpr bool uses_mask(Opcode op) {
  return is_vector(op) && op != Opcode::Brcb && op != Opcode::Compare &&
         op != Opcode::CompareScalar && op != Opcode::Transpose;
}
constexpr bool touches_memory(Opcode op) {
  return is_vector(op) || is_transfer(op) || op == Opcode::GetValue || op == Opcode::SetValue;
}
constexpr bool is_sync(Opcode op) { return op >= Opcode::PipeBarrier && op <= Opcode::SyncAll; }

}  // namespace vusim
