// The instruction table itself; instruction_table.cpp answers questions about it.
#include <algorithm>
#include <array>

#include "isa/table/instruction_table.h"

namespace vusim {
namespace rows {
namespace {

using A = Argument;
using F = Family;
using O = Opcode;
using T = DataType;

constexpr std::array kDstSrc{A::Dst, A::Src0};
constexpr std::array kDstSrcSrc{A::Dst, A::Src0, A::Src1};
constexpr std::array kDstSrcScalar{A::Dst, A::Src0, A::Scalar};
constexpr std::array kDstScalar{A::Dst, A::Scalar};
constexpr std::array kDstBitsSrcSrc{A::Dst, A::Bits, A::Src0, A::Src1};
constexpr std::array kDstBitsSrcScalar{A::Dst, A::Bits, A::Src0, A::Scalar};
constexpr std::array kRegisterSrc{A::ResultRegister, A::Src0};
constexpr std::array kTwoRegisters{A::ResultRegister, A::ResultRegister};
template <Argument kArgument>
constexpr std::array kOnly{kArgument};

// In the order of their enumerations in op.h and data_type.h.
constexpr std::string_view kOrders[] = {"value_index", "index_value", "value", "index"};
constexpr std::string_view kRoundings[] = {"none",  "rint",  "floor", "ceil",
                                           "round", "trunc", "odd"};
constexpr std::string_view kComparisons[] = {"lt", "gt", "eq", "le", "ge", "ne"};
constexpr std::string_view kBitUses[] = {"advance", "reuse"};
constexpr std::string_view kAtomics[] = {"none", "add", "max", "min"};
constexpr std::string_view kCacheUses[] = {"on", "off"};

constexpr std::int64_t k8Bits = 0xFF;
constexpr std::int64_t k12Bits = 0xFFF;
constexpr std::int64_t k16Bits = 0xFFFF;
constexpr std::int64_t k21Bits = 0x1F'FFFF;
constexpr std::int64_t k32Bits = 0xFFFF'FFFF;
constexpr std::int64_t kMostBlockBytes = k16Bits * kBlockBytes.count();

constexpr Key choice(std::string_view name, std::span<const std::string_view> choices) {
  return {name, Field::Mode, 0, std::ssize(choices) - 1, "", choices};
}

template <std::size_t kSize>
constexpr std::array<Key, kSize + 1> with(const std::array<Key, kSize>& keys, Key extra) {
  std::array<Key, kSize + 1> all{};
  std::ranges::copy(keys, all.begin());
  all.back() = extra;
  return all;
}

constexpr Key kRepeat{"repeat", Field::Repeat, 1, kMaxRepeats, "repeats"};
constexpr Key kBursts{"bursts", Field::Repeat, 1, k12Bits, "bursts"};
constexpr Key kCache{"cache", Field::Cache, 0, 1, "", kCacheUses};

constexpr std::array<Key, 5> one_source_keys(std::int64_t max_repeat_stride) {
  return {{kRepeat,
           {"dst_blk", Field::DstBlock, 1, k16Bits, "blocks"},
           {"src_blk", Field::Src0Block, 1, k16Bits, "blocks"},
           {"dst_rep", Field::DstRepeat, 8, max_repeat_stride, "blocks"},
           {"src_rep", Field::Src0Repeat, 8, max_repeat_stride, "blocks"}}};
}

constexpr std::array<Key, 4> reduction_keys(std::string_view result_unit) {
  return {{kRepeat,
           {"dst_rep", Field::DstRepeat, 1, k16Bits, result_unit},
           {"src_blk", Field::Src0Block, 1, k16Bits, "blocks"},
           {"src_rep", Field::Src0Repeat, 8, k16Bits, "blocks"}}};
}

constexpr auto kBlockKeys = reduction_keys("groups of 8 results");
constexpr auto kPairKeys = reduction_keys("128 bytes");
constexpr auto kSumKeys = with(reduction_keys("results"), {"accumulate", Field::Mode, 0, 1, ""});
constexpr auto kExtremeKeys = with(reduction_keys("results"), choice("order", kOrders));
constexpr auto kUnaryKeys = one_source_keys(k8Bits);
constexpr auto kCopyKeys = one_source_keys(k12Bits);
constexpr auto kCastKeys = with(kUnaryKeys, choice("round", kRoundings));
constexpr auto kShiftKeys = with(kUnaryKeys, {"round", Field::Mode, 0, 1, ""});
constexpr auto kCompareScalarKeys = with(kUnaryKeys, choice("mode", kComparisons));
constexpr std::array<Key, 7> kBinaryKeys{{kRepeat,
                                          {"dst_blk", Field::DstBlock, 1, k8Bits, "blocks"},
                                          {"src0_blk", Field::Src0Block, 1, k8Bits, "blocks"},
                                          {"src1_blk", Field::Src1Block, 1, k8Bits, "blocks"},
                                          {"dst_rep", Field::DstRepeat, 8, k8Bits, "blocks"},
                                          {"src0_rep", Field::Src0Repeat, 8, k8Bits, "blocks"},
                                          {"src1_rep", Field::Src1Repeat, 8, k8Bits, "blocks"}}};
constexpr auto kCompareKeys = with(kBinaryKeys, choice("mode", kComparisons));
constexpr auto kSelectKeys = with(kBinaryKeys, choice("mode", kBitUses));
constexpr std::array<Key, 4> kGatherKeys{{kRepeat,
                                          {"dst_blk", Field::DstBlock, 1, k16Bits, "blocks"},
                                          {"dst_rep", Field::DstRepeat, 8, k16Bits, "blocks"},
                                          {"base", Field::Base, 0, k32Bits, "bytes"}}};
constexpr std::array<Key, 6> kDataCopyKeys{
    {{"bytes", Field::BurstBytes, 0, kMostBlockBytes, "bytes", {}, true},
     kBursts,
     {"src_gap", Field::SrcGap, 0, kMostBlockBytes, "bytes"},
     {"dst_gap", Field::DstGap, 0, kMostBlockBytes, "bytes"},
     kCache,
     choice("atomic", kAtomics)}};
constexpr std::array<Key, 9> kDataCopyPadKeys{
    {{"bytes", Field::BurstBytes, 0, k21Bits, "bytes", {}, true},
     kBursts,
     {"src_gap", Field::SrcGap, 0, k32Bits, "bytes"},
     {"dst_gap", Field::DstGap, 0, k32Bits, "bytes"},
     kCache,
     choice("atomic", kAtomics),
     {"left", Field::LeftPad, 0, kBlockBytes.count(), "elements"},
     {"right", Field::RightPad, 0, kBlockBytes.count(), "elements"},
     {"pad", Field::PadValue, 0, 0, "a scalar"}}};

constexpr TypeSet kFloats{T::F16, T::F32};
constexpr TypeSet kArithmetic{T::F16, T::F32, T::I16, T::I32};
constexpr TypeSet kFloatsAndI32{T::F16, T::F32, T::I32};
constexpr TypeSet kWords{T::I16, T::U16};
constexpr TypeSet kShiftable{T::I16, T::U16, T::I32, T::U32};
constexpr TypeSet k16BitTypes{T::F16, T::Bf16, T::I16, T::U16};
constexpr TypeSet kMovable{T::F16, T::F32, T::Bf16, T::I16, T::U16, T::I32, T::U32};
constexpr TypeSet kCastable{T::F16, T::F32, T::Bf16, T::I8, T::U8, T::I16, T::I32, T::I64, T::I4};
constexpr TypeSet kStorable{T::F16, T::F32, T::Bf16, T::I8,  T::U8,
                            T::I16, T::U16, T::I32,  T::U32, T::I64};

// clang-format off
constexpr Instruction kRows[] = {
  {O::BlockReduceSum, "BlockReduceSum", "vcgadd", "ReduceDataBlockSum", F::BlockReduce, kDstSrc,
   kBlockKeys, kFloats, "Sums each block of a repeat, giving eight results."},
  {O::BlockReduceMax, "BlockReduceMax", "vcgmax", "ReduceDataBlockMax", F::BlockReduce, kDstSrc,
   kBlockKeys, kFloats, "Finds the maximum of each block of a repeat, giving eight results."},
  {O::BlockReduceMin, "BlockReduceMin", "vcgmin", "ReduceDataBlockMin", F::BlockReduce, kDstSrc,
   kBlockKeys, kFloats, "Finds the minimum of each block of a repeat, giving eight results."},
  {O::WholeReduceSum, "WholeReduceSum", "vcadd", "ReduceRepeatSum", F::WholeReduce, kDstSrc,
   kSumKeys, kFloats,
   "Sums each repeat to one result; with accumulate=1, sums those into the accumulator instead."},
  {O::WholeReduceMax, "WholeReduceMax", "vcmax", "ReduceRepeatMax", F::WholeReduce, kDstSrc,
   kExtremeKeys, kFloats, "Finds each repeat's maximum and the lowest lane that holds it."},
  {O::WholeReduceMin, "WholeReduceMin", "vcmin", "ReduceRepeatMin", F::WholeReduce, kDstSrc,
   kExtremeKeys, kFloats, "Finds each repeat's minimum and the lowest lane that holds it."},
  {O::PairReduceSum, "PairReduceSum", "vcpadd", "ReducePairElemSum", F::PairReduce, kDstSrc,
   kPairKeys, kFloats, "Adds each even lane to its odd neighbour, halving the repeat."},

  {O::Add, "Add", "vadd", "", F::Binary, kDstSrcSrc, kBinaryKeys, kArithmetic,
   "dst = src0 + src1; integers wrap."},
  {O::Sub, "Sub", "vsub", "", F::Binary, kDstSrcSrc, kBinaryKeys, kArithmetic,
   "dst = src0 - src1; integers wrap."},
  {O::Mul, "Mul", "vmul", "", F::Binary, kDstSrcSrc, kBinaryKeys, kArithmetic,
   "dst = src0 * src1; integers wrap."},
  {O::Div, "Div", "vdiv", "", F::Binary, kDstSrcSrc, kBinaryKeys, kFloats,
   "dst = src0 / src1."},
  {O::Max, "Max", "vmax", "", F::Binary, kDstSrcSrc, kBinaryKeys, kArithmetic,
   "dst = the larger of src0 and src1; NaN wins, and +0 is above -0."},
  {O::Min, "Min", "vmin", "", F::Binary, kDstSrcSrc, kBinaryKeys, kArithmetic,
   "dst = the smaller of src0 and src1; NaN wins, and -0 is below +0."},
  {O::And, "And", "vand", "", F::Binary, kDstSrcSrc, kBinaryKeys, kWords,
   "dst = the bitwise and of src0 and src1."},
  {O::Or, "Or", "vor", "", F::Binary, kDstSrcSrc, kBinaryKeys, kWords,
   "dst = the bitwise or of src0 and src1."},
  {O::MulAddDst, "MulAddDst", "vmla", "", F::Binary, kDstSrcSrc, kBinaryKeys, kFloats,
   "dst += src0 * src1, rounded once; f16 sources may feed an f32 dst."},
  {O::FusedMulAdd, "FusedMulAdd", "vmadd", "", F::Binary, kDstSrcSrc, kBinaryKeys, kFloats,
   "dst = src0 * dst + src1, rounded once."},

  {O::Abs, "Abs", "vabs", "", F::Unary, kDstSrc, kUnaryKeys, kFloats,
   "dst = the magnitude of src."},
  {O::Exp, "Exp", "vexp", "", F::Unary, kDstSrc, kUnaryKeys, kFloats,
   "dst = e to the power src. The chip's last bit may differ."},
  {O::Ln, "Ln", "vln", "", F::Unary, kDstSrc, kUnaryKeys, kFloats,
   "dst = the natural logarithm of src. The chip's last bit may differ."},
  {O::Sqrt, "Sqrt", "vsqrt", "", F::Unary, kDstSrc, kUnaryKeys, kFloats,
   "dst = the square root of src. The chip's last bit may differ."},
  {O::Rsqrt, "Rsqrt", "vrsqrt", "", F::Unary, kDstSrc, kUnaryKeys, kFloats,
   "dst = 1 / sqrt(src), correctly rounded. The chip gives only a coarse estimate."},
  {O::Reciprocal, "Reciprocal", "vrec", "", F::Unary, kDstSrc, kUnaryKeys, kFloats,
   "dst = 1 / src, correctly rounded. The chip gives only a coarse estimate."},
  {O::Relu, "Relu", "vrelu", "", F::Unary, kDstSrc, kUnaryKeys, kFloatsAndI32,
   "dst = src where it is positive or NaN, else +0."},
  {O::Not, "Not", "vnot", "", F::Unary, kDstSrc, kUnaryKeys, kWords,
   "dst = src with every bit inverted."},

  {O::Adds, "Adds", "vadds", "", F::WithScalar, kDstSrcScalar, kUnaryKeys, kArithmetic,
   "dst = src + scalar."},
  {O::Muls, "Muls", "vmuls", "", F::WithScalar, kDstSrcScalar, kUnaryKeys, kArithmetic,
   "dst = src * scalar."},
  {O::Maxs, "Maxs", "vmaxs", "", F::WithScalar, kDstSrcScalar, kUnaryKeys, kArithmetic,
   "dst = the larger of src and scalar."},
  {O::Mins, "Mins", "vmins", "", F::WithScalar, kDstSrcScalar, kUnaryKeys, kArithmetic,
   "dst = the smaller of src and scalar."},
  {O::LeakyRelu, "LeakyRelu", "vlrelu", "", F::WithScalar, kDstSrcScalar, kUnaryKeys, kFloats,
   "dst = scalar * src where src is negative, else src."},
  {O::Axpy, "Axpy", "vaxpy", "", F::WithScalar, kDstSrcScalar, kUnaryKeys, kFloats,
   "dst += scalar * src, rounded once; an f16 source may feed an f32 dst."},
  {O::ShiftLeft, "ShiftLeft", "vshl", "", F::WithScalar, kDstSrcScalar, kUnaryKeys, kShiftable,
   "Shifts src left by scalar bits; a signed element keeps its sign bit."},
  {O::ShiftRight, "ShiftRight", "vshr", "", F::WithScalar, kDstSrcScalar, kShiftKeys, kShiftable,
   "Shifts src right by scalar bits; with round=1 a signed element adds the last bit lost."},

  {O::Duplicate, "Duplicate", "vector_dup", "", F::Duplicate, kDstScalar, kUnaryKeys, kMovable,
   "Fills the active lanes with scalar."},
  {O::Cast, "Cast", "vconv", "", F::Cast, kDstSrc, kCastKeys, kCastable,
   "Converts between types. Integers saturate, and NaN becomes 0 in them."},
  {O::Brcb, "Brcb", "vbrcb", "", F::Brcb, kDstSrc, kUnaryKeys, kMovable,
   "Each repeat takes the next eight elements and fills a block with each. It has no mask."},
  {O::Compare, "Compare", "vcmpv", "", F::Compare, kDstSrcSrc, kCompareKeys, kFloatsAndI32,
   "Writes one bit per lane, packed, lowest first. It has no mask; i32 has only eq."},
  {O::CompareScalar, "CompareScalar", "vcmpvs", "Compares", F::Compare, kDstSrcScalar,
   kCompareScalarKeys, kFloatsAndI32, "As Compare, against a scalar."},
  {O::Select, "Select", "vsel", "", F::Select, kDstBitsSrcSrc, kSelectKeys, kFloats,
   "Takes src0 where a lane's bit is 1, else src1; mode=reuse gives each repeat the same bits."},
  {O::SelectScalar, "SelectScalar", "vsels", "", F::Select, kDstBitsSrcScalar, kBinaryKeys, kFloats,
   "Takes src0 where a lane's bit is 1, else scalar."},
  {O::Gather, "Gather", "vgather", "", F::Gather, kDstSrcSrc, kGatherKeys, kMovable,
   "Each lane reads src0 at base plus its u32 byte offset from src1."},
  {O::Copy, "Copy", "vcopy", "", F::Copy, kDstSrc, kCopyKeys, kMovable,
   "Moves the active lanes. In counter mode the count is per repeat, and repeat stays in force."},
  {O::Transpose, "Transpose", "vtranspose", "", F::Transpose, kDstSrc, {}, k16BitTypes,
   "Transposes one 16 x 16 tile, in place if need be. It has no mask."},

  {O::DataCopy, "DataCopy", "", "", F::Transfer, kDstSrc, kDataCopyKeys, kStorable,
   "Moves bursts of whole blocks: gm to ub on MTE2, ub to gm on MTE3, ub to ub on V."},
  {O::DataCopyPad, "DataCopyPad", "", "", F::Transfer, kDstSrc, kDataCopyPadKeys, kStorable,
   "Moves bursts of any length between gm and ub, where each is padded to whole blocks."},

  {O::SetMaskCount, "SetMaskCount", "", "", F::Control, {}, {}, {},
   "Enters counter mode: the mask is a count of elements, and repeat is ignored."},
  {O::SetMaskNorm, "SetMaskNorm", "", "", F::Control, {}, {}, {},
   "Enters normal mode: the mask has a bit for each lane of a repeat."},
  {O::SetVectorMask, "SetVectorMask", "", "", F::Control, kOnly<A::Mask>, {}, {},
   "Sets the count or the first N lanes, as the mode has it; or both registers, high word first."},
  {O::ResetMask, "ResetMask", "", "", F::Control, {}, {}, {},
   "Sets every bit of the mask; the mode stays."},
  {O::SetSaturationFlag, "SetSaturationFlag", "", "", F::Control, kOnly<A::Switch>, {}, {},
   "While on, f16 results and casts to bf16 clamp to the largest finite value, and NaN becomes 0."},
  {O::SetDeqScale, "SetDeqScale", "", "", F::Control, kOnly<A::Scalar>, {}, {},
   "Sets the f16 factor by which a Cast from i32 to f16 multiplies; 1 at the start."},

  {O::GetValue, "GetValue", "", "", F::Scalar, kRegisterSrc, {}, kStorable,
   "Reads one element into a scalar register."},
  {O::SetValue, "SetValue", "", "", F::Scalar, kDstScalar, {}, kStorable,
   "Writes one element."},
  {O::GetAccVal, "GetAccVal", "", "GetReduceRepeatSumSpr", F::Scalar, kOnly<A::ResultRegister>, {},
   {}, "Reads the accumulator, which WholeReduceSum fills with accumulate=1."},
  {O::GetReduceMaxMinCount, "GetReduceMaxMinCount", "", "GetReduceRepeatMaxMinSpr", F::Scalar,
   kTwoRegisters, {}, {},
   "Reads the best value of the last WholeReduceMax or Min over all its repeats, and its index."},
  {O::Scalar, "Scalar", "", "", F::Scalar, kOnly<A::Assignment>, {}, {},
   "Computes an expression, which may read registers, into a register."},

  {O::PipeBarrier, "PipeBarrier", "", "", F::Sync, kOnly<A::Pipe>, {}, {},
   "Holds a pipe until all its earlier work is complete; ALL drains every pipe and holds S."},
  {O::SetFlag, "SetFlag", "", "", F::Sync, kOnly<A::Flag>, {}, {},
   "Raises a flag once the first pipe's earlier work is complete."},
  {O::WaitFlag, "WaitFlag", "", "", F::Sync, kOnly<A::Flag>, {}, {},
   "Holds the second pipe until the flag is raised, then lowers it."},
  {O::SyncAll, "SyncAll", "", "", F::Sync, {}, {}, {},
   "Drains every pipe, then waits until all cores have done so."},

  {O::Discard, ".discard", "", "", F::Discard, {}, {}, {},
   "Marks a buffer as uninitialised. It is a directive, and costs nothing."},
};
// clang-format on

static_assert(std::size(kRows) == kOpcodeCount);
static_assert(std::ranges::is_sorted(kRows, {}, &Instruction::opcode));

}  // namespace
}  // namespace rows

constinit const std::array<Instruction, kOpcodeCount> kInstructions = std::to_array(rows::kRows);

}  // namespace vusim
