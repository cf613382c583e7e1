// Makes the table from instructions.def, with the operands, keys, types and rates that rows share.
#include <algorithm>
#include <array>

#include "isa/table/instruction_table.h"

namespace vusim {
namespace rows {
namespace {

using A = Argument;
using O = OverlapRule;
using R = Route;
using T = DataType;

constexpr std::array kDstSrc{A::Dst, A::Src0};
constexpr std::array kDstSrcSrc{A::Dst, A::Src0, A::Src1};
constexpr std::array kDstSrcScalar{A::Dst, A::Src0, A::Scalar};
constexpr std::array kDstScalar{A::Dst, A::Scalar};
constexpr std::array kDstBitsSrcSrc{A::Dst, A::Bits, A::Src0, A::Src1};
constexpr std::array kDstBitsSrcScalar{A::Dst, A::Bits, A::Src0, A::Scalar};
constexpr std::array kSrcSrc{A::Src0, A::Src1};
constexpr std::array kDstSrcBits{A::Dst, A::Src0, A::Bits};
constexpr std::array kDstSrcLists{A::Dst, A::Src0, A::BlockLists};
constexpr std::array kDstLists{A::Dst, A::Src0, A::SortedLists};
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
constexpr std::string_view kHighHalves[] = {"none", "src", "dst", "both"};
constexpr std::string_view kAtomics[] = {"none", "add", "max", "min"};
constexpr std::string_view kSaturating[] = {"float", "int", "cast"};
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

constexpr std::array kSaturationKeys{choice("mode", kSaturating)};
constexpr auto kBlockKeys = reduction_keys("groups of 8 results");
constexpr auto kPairKeys = reduction_keys("128 bytes");
constexpr auto kSumKeys = with(reduction_keys("results"), {"accumulate", Field::Mode, 0, 1, ""});
constexpr auto kExtremeKeys = with(reduction_keys("results"), choice("order", kOrders));
constexpr auto kUnaryKeys = one_source_keys(k8Bits);
constexpr auto kBrcbKeys = one_source_keys(k16Bits);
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
constexpr std::array<Key, 3> kRegisterCompareKeys{
    {kBinaryKeys[2], kBinaryKeys[3], choice("mode", kComparisons)}};
constexpr std::array<Key, 3> kBlockGatherKeys{{kRepeat, kBinaryKeys[1], kGatherKeys[2]}};
constexpr std::array<Key, 3> kCompactedSourceKeys{
    {{"repeat", Field::Repeat, 1, k16Bits, "repeats"},
     {"src_blk", Field::Src0Block, 1, k8Bits, "blocks"},
     {"src_rep", Field::Src0Repeat, 8, k16Bits, "blocks"}}};
constexpr auto kCompactKeys =
    with(kCompactedSourceKeys, {"bits_rep", Field::BitsRepeat, 8, k8Bits, "blocks"});
constexpr auto kFixedCompactKeys =
    with(kCompactedSourceKeys, {"pattern", Field::Mode, 0, kEveryLanePattern, "", {}, true});
constexpr std::array<Key, 6> kListTransposeKeys{
    {kRepeat,
     {"dst_blk", Field::DstBlock, 1, k16Bits, "blocks"},
     {"src_blk", Field::Src0Block, 1, k16Bits, "blocks"},
     {"dst_rep", Field::DstRepeat, 0, k16Bits, "blocks"},
     {"src_rep", Field::Src0Repeat, 0, k16Bits, "blocks"},
     choice("high", kHighHalves)}};
constexpr std::array<Key, 1> kSortKeys{kRepeat};
constexpr std::array<Key, 2> kMergeKeys{{kRepeat, {"stop", Field::Mode, 0, 1, ""}}};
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

constexpr TypeSet kTransposable{T::F16, T::F32, T::Bf16, T::I8, T::U8,
                                T::I16, T::U16, T::I32,  T::U32};
constexpr TypeSet kOnlyI32{T::I32};
constexpr TypeSet kOnlyBf16{T::Bf16};

constexpr Rate kElementwise{Pacing::CyclesPerRepeat, "rate.elementwise"};
constexpr Rate kMultiplyAdd{Pacing::CyclesPerRepeat, "rate.multiply_add"};
constexpr Rate kWholeReduce{Pacing::CyclesPerRepeat, "rate.whole_reduce"};
constexpr Rate kBlockReduce{Pacing::ByActiveBlocks, "rate.block_reduce_f32"};
constexpr Rate kTranscendental{Pacing::LanesPerBeat, "rate.transcendental"};
constexpr Rate kGather{Pacing::LanesPerCycle, "rate.gather"};
constexpr Rate kTranspose{Pacing::CyclesPerRepeat, "rate.transpose"};
constexpr Rate kBlockGather{Pacing::CyclesPerRepeat, "rate.gatherb"};
constexpr Rate kCompact{Pacing::BytesPerCycle, "rate.gather_mask"};
constexpr Rate kListTranspose{Pacing::BytesPerCycle, "rate.trans_data"};
constexpr Rate kSort{Pacing::LanesPerCycle, "rate.sort32"};
constexpr Rate kMerge{Pacing::LanesPerCycle, "rate.mrg_sort"};
constexpr Rate kUbCopy{Pacing::BytesPerCycle, "rate.ub_copy"};
constexpr Rate kNotOnV{Pacing::CyclesPerRepeat, ""};

constexpr Instruction kRows[] = {
#define VUSIM_INSTRUCTION(Name, ItsFamily, kernel, ...)                                   \
  {Opcode::Name, Opcode::Name == Opcode::Discard ? ".discard" : #Name, Family::ItsFamily, \
   __VA_ARGS__},
#include "isa/table/instructions.def"
#undef VUSIM_INSTRUCTION
};

static_assert(std::ranges::is_sorted(kRows, {}, &Instruction::family));

}  // namespace
}  // namespace rows

constinit const std::array<Instruction, kOpcodeCount> kInstructions = std::to_array(rows::kRows);

}  // namespace vusim
