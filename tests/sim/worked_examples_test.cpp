// Small cases whose answers were worked out from the instruction set's definition.
#include "sim/chip/banks.h"
#include "tests/sim/value_table.h"

namespace vusim {
namespace {

// Slots that an instruction must leave alone keep their -1.
const std::string kFloats = ".in x ub f32[256] = iota(1, 1)\n.out z ub f32[64] = fill(-1)\n";
const std::string kHalfResult = ".out z ub f16[32] = fill(-1)\n";
const std::string kGmFloats = ".in g gm f32[64] = iota(1, 1)\n.out z ub f32[32] = fill(-1)\n";
const std::string kSaturate = "SetSaturationFlag on\n";

std::vector<double> with_gap(std::vector<double> first, std::size_t start,
                             const std::vector<double>& second) {
  first.resize(start, -1);
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

TEST(WorkedExamples, MasksAndStrides) {
  const std::string count = kFloats + "SetMaskCount\nSetVectorMask ";
  const std::string scattered = "SetVectorMask 0, 0x80000000000A00FF\nBlockReduceSum z, x";
  const std::string nan_elsewhere = "SetVectorMask 0, 0x7FFFFFFFFFF5FF00\nDuplicate x, nan\n";
  expect_values({
      {"1: counter tail",
       count + "75\nBlockReduceSum z, x",
       {36, 100, 164, 228, 292, 356, 420, 484, 548, 222, -1, -1, -1, -1, -1, -1}},
      {"2: repeat 0 is ignored",
       count + "150\nWholeReduceSum z, x, repeat=0",
       {2080, 6176, 3069, -1}},
      {"2: repeat 1 is ignored", count + "150\nWholeReduceSum z, x", {2080, 6176, 3069, -1}},
      {"2: repeat 9 is ignored",
       count + "150\nWholeReduceSum z, x, repeat=9",
       {2080, 6176, 3069, -1}},
      {"3: count 0", count + "0\nWholeReduceSum z, x", {-1}},
      {"3: mask 0", kFloats + "SetVectorMask 0\nWholeReduceSum z, x", {-1}},
      {"3: repeat 0", kFloats + "WholeReduceSum z, x, repeat=0", {-1}},
      {"4: masked blocks keep their slots", kFloats + scattered, {36, -1, 38, -1, -1, -1, -1, 64}},
      {"4: NaN in inactive lanes",
       kFloats + nan_elsewhere + scattered,
       {36, -1, 38, -1, -1, -1, -1, 64}},
      {"5: all three strides",
       kFloats + "SetVectorMask 16\nWholeReduceSum z, x, repeat=3, dst_rep=2, src_blk=3, src_rep=1",
       {264, -1, 392, -1, 520, -1}},
      {"6: the half block unit is 16 bytes",
       ".in x ub f16[256] = fill(1)\n" + kHalfResult +
           "SetVectorMask 40\nBlockReduceSum z, x, repeat=2, dst_rep=2",
       with_gap({16, 16, 8}, 16, {16, 16, 8, -1})},
      {"7: pairs", kFloats + "SetVectorMask 0, 0xB3\nPairReduceSum z, x", {3, -1, 11, 8, -1}},
  });
}

TEST(WorkedExamples, RoundingAndSpecialValues) {
  const auto halves = [](const std::string& fill, const std::string& changes) {
    return ".in x ub f16[128] = fill(" + fill + ")\n" + kHalfResult + changes + "\n";
  };
  const std::string block = "SetVectorMask 16\nBlockReduce";
  const std::string large = halves(
      "0",
      "SetValue x[0], 48000\nSetValue x[1], 32000\nSetValue x[2], -40000\nSetValue x[3], -1024");
  const std::string with_nan = halves("2", "SetValue x[6], nan");
  const std::string spike =
      ".in x ub f32[256] = fill(0)\n.out z ub f32[8]\nSetValue x[0], 16777216\n"
      ".for i = 64, 256, 64\nSetValue x[i], 1\n.end\n";
  expect_values({
      {"8: each half node is rounded",
       halves("1", "SetValue x[0], 4096") + block + "Sum z, x",
       {4108}},
      {"9: adjacent lanes pair up",
       ".in x ub f32[8] = {16777216, 1, 1, 1, -16777216, 1, 1, 1}\n.out z ub f32[1]\nSetVectorMask "
       "8\nBlockReduceSum z, x",
       {5}},
      {"10: overflow", large + block + "Sum z, x", {INFINITY}},
      {"10: saturation", large + kSaturate + block + "Sum z, x", {24480}},
      {"11: NaN sum", with_nan + block + "Sum z, x", {NAN}},
      {"11: NaN max", with_nan + block + "Max z, x", {NAN}},
      {"11: NaN min", with_nan + block + "Min z, x", {NAN}},
      {"11: saturated sum", with_nan + kSaturate + block + "Sum z, x", {28}},
      {"11: saturated max", with_nan + kSaturate + block + "Max z, x", {0}},
      {"11: saturated min", with_nan + kSaturate + block + "Min z, x", {0}},
      {"12: the accumulator",
       spike + "WholeReduceSum z, x, repeat=4, accumulate=1\nGetAccVal s0\nSetValue z, s0",
       {16777216}},
      {"12: a tree across repeats",
       spike + "WholeReduceSum z, x, repeat=4\nSetVectorMask 4\nWholeReduceSum z, z",
       {16777218}},
      {"vendor: ones and -inf",
       halves("1", "SetValue x[0], -inf") + kSaturate + "WholeReduceSum z, x",
       {-65376}},
      {"vendor: ones and NaN",
       halves("1", "SetValue x[0], nan") + kSaturate + "WholeReduceSum z, x",
       {126}},
      {"vendor: ones and inf",
       halves("1", "SetValue x[0], inf") + kSaturate + "WholeReduceSum z, x",
       {65504}},
  });
}

TEST(WorkedExamples, Indices) {
  const std::string nines =
      ".in x ub f16[256] = fill(3)\n.out z ub u16[16] = fill(7)\n"
      "SetValue x[37], 9\nSetValue x[90], 9\nSetValue x[133], 9\n";
  const std::string maximum = nines + "WholeReduceMax.f16 z, x, repeat=2";
  const std::string overall =
      "\nGetReduceMaxMinCount s0, s1\nSetValue.f16 z[0], s0\nSetValue z[1], s1";
  expect_values({
      {"13: value, index", maximum, {0x4880, 0x25, 0x4880, 5, 7}},
      {"13: index, value", maximum + ", order=index_value", {0x25, 0x4880, 5, 0x4880, 7}},
      {"13: value", maximum + ", order=value", {0x4880, 0x4880, 7}},
      {"13: index", maximum + ", order=index", {0x25, 0, 5, 0, 7}},
      {"14: over all repeats", maximum + overall, {0x4880, 0x25}},
      {"14: the second repeat wins",
       nines + "SetValue x[133], 10\nWholeReduceMax.f16 z, x, repeat=2" + overall,
       {0x4900, 0x85}},
  });
}

TEST(WorkedExamples, Elementwise) {
  std::vector<double> accumulated(64);
  for (int i = 0; i < 64; ++i) accumulated[i] = 3 * i + 195;
  const std::string cast =
      ".in x ub f32[6] = {2.5, -2.5, 3.5, -0.75, 3e9, nan}\n.out z ub i32[6]\nSetVectorMask "
      "6\nCast z, x, round=";
  expect_values({
      {"15: accumulating through src1",
       kFloats + "Duplicate z, 0\nAdd z, x, z, repeat=3, dst_rep=0, src1_rep=0", accumulated},
      {"16: rint", cast + "rint", {2, -2, 4, -1, 2147483647, 0}},
      {"16: round", cast + "round", {3, -3, 4, -1, 2147483647, 0}},
      {"16: floor", cast + "floor", {2, -3, 3, -1, 2147483647, 0}},
      {"16: ceil", cast + "ceil", {3, -2, 4, 0, 2147483647, 0}},
      {"16: trunc", cast + "trunc", {2, -2, 3, 0, 2147483647, 0}},
  });
}

TEST(WorkedExamples, DataMovement) {
  expect_values({
      {"17a: whole blocks only",
       kGmFloats + "DataCopy z, g, bytes=13 * 4 / 32 * 32",
       {1, 2, 3, 4, 5, 6, 7, 8, -1}},
      {"17a: less than a block", kGmFloats + "DataCopy z, g, bytes=7 * 4 / 32 * 32", {-1}},
      {"17b: strides are gaps",
       kGmFloats + "DataCopy z, g, bytes=32, bursts=2, src_gap=64, dst_gap=32",
       with_gap({1, 2, 3, 4, 5, 6, 7, 8}, 16, {25, 26, 27, 28, 29, 30, 31, 32, -1})},
      {"18a: filler without pads",
       kGmFloats + "DataCopyPad z, g, bytes=20, bursts=2, src_gap=4, pad=0",
       {1, 2, 3, 4, 5, 1, 1, 1, 7, 8, 9, 10, 11, 7, 7, 7, -1}},
      {"18b: filler with pads",
       kGmFloats + "DataCopyPad z, g, bytes=20, left=1, right=1, pad=99",
       {99, 1, 2, 3, 4, 5, 99, 99, -1}},
      {"18c: exact output",
       ".in x ub f32[16] = iota(1, 1)\n.out z gm f32[8] = fill(-1)\nDataCopyPad z, x, bytes=12, "
       "bursts=2, dst_gap=4",
       {1, 2, 3, -1, 9, 10, 11, -1}},
  });
}

TEST(WorkedExamples, BankMap) {
  const BankAddress place = bank_of(Bytes{0x1A460});
  EXPECT_EQ(std::tuple(place.group, place.row, place.bank), std::tuple(3, 82, 19));
  const auto cycles = [](int stride, int repeats) {
    const Params params{{"S", std::int64_t{stride}}, {"R", std::int64_t{repeats}}};
    const char* text = ".param S = 1\n.param R = 1\nAbs.f32 ub+131072, ub+0, repeat=R, src_blk=S";
    return simulate(assemble_text(text, params), {.check = false}).timing.cycles;
  };
  for (const auto& [stride, per_repeat] :
       {std::pair{1, 1}, {2, 1}, {4, 2}, {8, 4}, {16, 8}, {17, 1}}) {
    EXPECT_EQ((cycles(stride, 20) - cycles(stride, 10)).count(), 10 * per_repeat) << stride;
  }
}

TEST(WorkedExamples, TwoStageSum) {
  const auto program = [](const std::string& barrier) {
    return ".in x ub f32[200] = iota(1, 1)\n.buf tmp ub f32[25]\n.out z ub f32[1]\n"
           "SetMaskCount\nSetVectorMask 200\nBlockReduceSum tmp, x\n" +
           barrier + "\nSetVectorMask 25\nWholeReduceSum z, tmp\nSetMaskNorm\nResetMask";
  };
  const Result ordered = run_text(program("PipeBarrier V"));
  EXPECT_THAT(codes_at_lines(ordered.diagnostics), testing::IsEmpty());
  EXPECT_EQ(ordered.values_of("z")->value(0), 20100);
  EXPECT_THAT(codes_at_lines(run_text(program("")).diagnostics),
              testing::ElementsAre("missing-barrier@9"));
  const Result synced = run_text(program(""), {.auto_sync = true});
  EXPECT_TRUE(synced.ok());
  EXPECT_EQ(synced.insertions.size(), 1);
  EXPECT_NEAR(synced.timing.cycles.count(), ordered.timing.cycles.count(), 1);
}

}  // namespace
}  // namespace vusim
