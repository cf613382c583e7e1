#include "tools/cuda/serve/instruction_table.h"

namespace vusim::reference {
namespace {

template <typename... Types>
constexpr TypeSet type_set(Types... types) {
  return (type_bit(types) | ...);
}

constexpr TypeSet kFloats = type_set(Type::F16, Type::F32);
constexpr TypeSet kFloatsAndI32 = kFloats | type_set(Type::I32);
constexpr TypeSet kArithmetic = kFloatsAndI32 | type_set(Type::I16);
constexpr TypeSet kLogic = type_set(Type::I16, Type::U16);
constexpr TypeSet kShifts = kLogic | type_set(Type::I32, Type::U32);
constexpr TypeSet kTwoBytes = kLogic | type_set(Type::F16, Type::Bf16);
constexpr TypeSet kMoves = kTwoBytes | type_set(Type::F32, Type::I32, Type::U32);
constexpr TypeSet kMovesAndBytes = kMoves | type_set(Type::I8, Type::U8);
constexpr TypeSet kAnyType = ~TypeSet{0};
constexpr TypeSet kWholeBytes = ~type_set(Type::I4);

constexpr OperandSet kDstOnly = {.dst = true};
constexpr OperandSet kSrcOnly = {.src0 = true};
constexpr OperandSet kSrcPair = {.src0 = true, .src1 = true};
constexpr OperandSet kOneSource = {.dst = true, .src0 = true};
constexpr OperandSet kTwoSources = {.dst = true, .src0 = true, .src1 = true};
constexpr OperandSet kBitsAndOne = {.dst = true, .src0 = true, .bits = true};
constexpr OperandSet kBitsAndTwo = {.dst = true, .src0 = true, .src1 = true, .bits = true};

constexpr InstructionRow kInstructionRows[] = {
    {"PairReduceSum", Family::PairReduce, Operation::Add, kOneSource, kFloats},
    {"BlockReduceSum", Family::BlockReduce, Operation::Add, kOneSource, kFloats},
    {"BlockReduceMax", Family::BlockReduce, Operation::Max, kOneSource, kFloats},
    {"BlockReduceMin", Family::BlockReduce, Operation::Min, kOneSource, kFloats},
    {"WholeReduceSum", Family::WholeReduce, Operation::Add, kOneSource, kFloats},
    {"WholeReduceMax", Family::WholeReduce, Operation::Max, kOneSource, kFloats},
    {"WholeReduceMin", Family::WholeReduce, Operation::Min, kOneSource, kFloats},
    {"Add", Family::Elementwise, Operation::Add, kTwoSources, kArithmetic},
    {"Sub", Family::Elementwise, Operation::Sub, kTwoSources, kArithmetic},
    {"Mul", Family::Elementwise, Operation::Mul, kTwoSources, kArithmetic},
    {"Div", Family::Elementwise, Operation::Div, kTwoSources, kFloats},
    {"Max", Family::Elementwise, Operation::Max, kTwoSources, kArithmetic},
    {"Min", Family::Elementwise, Operation::Min, kTwoSources, kArithmetic},
    {"AddRelu", Family::Elementwise, Operation::AddRelu, kTwoSources, kArithmetic},
    {"SubRelu", Family::Elementwise, Operation::SubRelu, kTwoSources, kArithmetic},
    {"And", Family::Elementwise, Operation::And, kTwoSources, kLogic},
    {"Or", Family::Elementwise, Operation::Or, kTwoSources, kLogic},
    {"MulAddDst", Family::Elementwise, Operation::MulAddDst, kTwoSources, kFloats},
    {"FusedMulAdd", Family::Elementwise, Operation::FusedMulAdd, kTwoSources, kFloats},
    {"Abs", Family::Elementwise, Operation::Abs, kOneSource, kFloats},
    {"Exp", Family::Elementwise, Operation::Exp, kOneSource, kFloats},
    {"Ln", Family::Elementwise, Operation::Ln, kOneSource, kFloats},
    {"Sqrt", Family::Elementwise, Operation::Sqrt, kOneSource, kFloats},
    {"Rsqrt", Family::Elementwise, Operation::Rsqrt, kOneSource, kFloats},
    {"Reciprocal", Family::Elementwise, Operation::Reciprocal, kOneSource, kFloats},
    {"Relu", Family::Elementwise, Operation::Relu, kOneSource, kFloatsAndI32},
    {"Not", Family::Elementwise, Operation::Not, kOneSource, kLogic},
    {"Adds", Family::Elementwise, Operation::Add, kOneSource, kArithmetic},
    {"Muls", Family::Elementwise, Operation::Mul, kOneSource, kArithmetic},
    {"Maxs", Family::Elementwise, Operation::Max, kOneSource, kArithmetic},
    {"Mins", Family::Elementwise, Operation::Min, kOneSource, kArithmetic},
    {"LeakyRelu", Family::Elementwise, Operation::LeakyRelu, kOneSource, kFloats},
    {"Axpy", Family::Elementwise, Operation::MulAddDst, kOneSource, kFloats},
    {"ShiftLeft", Family::Elementwise, Operation::ShiftLeft, kOneSource, kShifts},
    {"ShiftRight", Family::Elementwise, Operation::ShiftRight, kOneSource, kShifts},
    {"Duplicate", Family::Elementwise, Operation::Duplicate, kDstOnly, kMoves},
    {"Cast", Family::Elementwise, Operation::Cast, kOneSource, kAnyType},
    {"Select", Family::Elementwise, Operation::Select, kBitsAndTwo, kMoves},
    {"SelectScalar", Family::Elementwise, Operation::Select, kBitsAndOne, kMoves},
    {"SelectByRegister", Family::Elementwise, Operation::Select, kTwoSources, kMoves},
    {"Gather", Family::Elementwise, Operation::Gather, kTwoSources, kMoves},
    {"Copy", Family::Elementwise, Operation::Copy, kOneSource, kMoves},
    {"Compare", Family::Compare, Operation::Sub, kTwoSources, kFloatsAndI32},
    {"CompareScalar", Family::Compare, Operation::Sub, kOneSource, kFloatsAndI32},
    {"CompareToRegister", Family::CompareToRegister, Operation::Sub, kSrcPair, kFloats},
    {"GetCmpMask", Family::GetCmpMask, Operation::Copy, kDstOnly, kWholeBytes},
    {"SetCmpMask", Family::SetCmpMask, Operation::Copy, kSrcOnly, kWholeBytes},
    {"Brcb", Family::Brcb, Operation::Copy, kOneSource, kMoves},
    {"Gatherb", Family::Gatherb, Operation::Gather, kTwoSources, kMoves},
    {"GatherMask", Family::GatherMask, Operation::Copy, kBitsAndOne, kMoves},
    {"GatherMaskFixed", Family::GatherMask, Operation::Copy, kOneSource, kMoves},
    {"Transpose", Family::Transpose, Operation::Copy, kOneSource, kTwoBytes},
    {"TransDataTo5HD", Family::TransData, Operation::Copy, kOneSource, kMovesAndBytes},
    {"Sort32", Family::Sort32, Operation::Copy, kTwoSources, kFloats},
    {"MrgSort", Family::MrgSort, Operation::Copy, kOneSource, kFloats},
    {"DataCopy", Family::DataCopy, Operation::Copy, kOneSource, kWholeBytes},
    {"DataCopyPad", Family::DataCopyPad, Operation::Copy, kOneSource, kWholeBytes},
    {"SetValue", Family::SetValue, Operation::Copy, kDstOnly, kWholeBytes},
    {"GetValue", Family::GetValue, Operation::Copy, kSrcOnly, kWholeBytes},
    {"GetAccVal", Family::GetAccVal, Operation::Copy, {}, kAnyType},
    {"GetReduceMaxMinCount", Family::GetMaxMin, Operation::Copy, {}, kAnyType},
    {"GetRsvdCnt", Family::GetRsvdCnt, Operation::Copy, {}, kAnyType},
    {"GetMrgSortResult", Family::GetMrgSortResult, Operation::Copy, {}, kAnyType},
};

TypeSet cast_targets(Type from) {
  switch (from) {
    case Type::F32:
      return type_set(Type::F16, Type::Bf16, Type::F32, Type::I16, Type::I32, Type::I64);
    case Type::F16:
      return type_set(Type::F32, Type::I16, Type::I32, Type::I8, Type::U8, Type::I4);
    case Type::Bf16:
    case Type::I64:
      return type_set(Type::F32, Type::I32);
    case Type::I4:
    case Type::I8:
    case Type::U8:
      return type_set(Type::F16);
    case Type::I16:
      return kFloats;
    case Type::I32:
      return kFloats | type_set(Type::I16, Type::I64);
    default:
      return 0;
  }
}

}  // namespace

const InstructionRow* find_instruction(std::string_view name) {
  for (const InstructionRow& row : kInstructionRows) {
    if (row.name == name) return &row;
  }
  return nullptr;
}

bool can_cast(Type from, Type to, Round round) {
  // Rounding to odd exists only from float to half; from i32 to half the mode is ignored.
  if (round == Round::Odd) return to == Type::F16 && (from == Type::F32 || from == Type::I32);
  return (cast_targets(from) & type_bit(to)) != 0;
}

}  // namespace vusim::reference
