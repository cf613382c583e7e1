// A run as a whole: data, expectations, findings and waivers.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/run_program.h"

namespace vusim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Reference reference_of(const std::string& declarations) {
  const Result result = run_text(declarations, {.check = false});
  EXPECT_TRUE(result.ran) << result.diagnostics.front().message;
  return evaluate(result.program.expectations.at(0), result.program.trace, result.inputs);
}

TEST(Expect, EvaluatesFormulasAsNumPyDoes) {
  const std::string x = ".in x ub f32[2, 3] = {1, -5, 3, 4, 4, -6}\n.out z ub f32";
  const std::pair<std::string, std::vector<double>> cases[] = {
      {"[1]\n.expect z = sum(abs(x))", {23}},
      {"[2]\n.expect z = max(x, axis=1)", {3, 4}},
      {"[3]\n.expect z = mean(x, axis=0)", {2.5, -0.5, -1.5}},
      {"[2]\n.expect z = argmax(x, axis=1)", {2, 0}},
      {"[1]\n.expect z = argmin(x)", {5}},
      {"[2, 3]\n.expect z = x - min(x, axis=1)", {6, 0, 8, 10, 10, 0}},
      {"[2, 3]\n.expect z = -x / 2 + max(x, axis=0)", {3.5, 6.5, 1.5, 2, 2, 6}},
  };
  for (const auto& [rest, expected] : cases)
    EXPECT_EQ(reference_of(x + rest).values, expected) << rest;
}

TEST(Expect, BoundsFollowThePrecisionThatTheProgramAddsIn) {
  const std::string x =
      ".in x ub f16[256] = fill(1)\n.buf t ub f32[64]\n.out z ub f32[1]\n.expect z = ";
  // Eight tree levels over magnitude 256, and 2 * sqrt(256) roundings of a running total of 256.
  const double roundings = 8 * 256 + 32 * 256;
  EXPECT_NEAR(reference_of(x + "sum(x)\nAdd x, x, x").bounds[0], roundings * 0x1p-11, 1e-4);
  EXPECT_NEAR(reference_of(x + "sum(x)\nAdd t, t, t").bounds[0], (roundings + 256) * 0x1p-24, 1e-9);
  EXPECT_EQ(reference_of(x + "max(x)\nAdd x, x, x").bounds[0], 0);
  EXPECT_EQ(reference_of(x + "sum(x), rtol=0.5, atol=2").bounds[0], 130);
}

TEST(Expect, AWrongValueIsAMismatchThatNamesTheElement) {
  const Result result = run_text(
      ".in x ub f32[2, 64] = fill(1)\n.out z ub f32[2] = fill(0)\n.expect z = sum(x, "
      "axis=1)\nWholeReduceSum z, x");
  ASSERT_THAT(codes_at_lines(result.diagnostics), ElementsAre("mismatch@3"));
  EXPECT_THAT(result.diagnostics[0].message, HasSubstr("z[1] is 0, but sum(x, axis=1) is 64"));
  EXPECT_EQ(exit_status(result.diagnostics), ExitStatus::WrongProgram);
}

TEST(Expect, NanAgreesOnlyWithNan) {
  Tensor actual = Tensor::zeros(DataType::F32, {1, 1});
  EXPECT_FALSE(compare(actual, {{NAN}, {INFINITY}}).ok);
  actual.set_value(0, NAN);
  EXPECT_TRUE(compare(actual, {{NAN}, {0}}).ok);
  EXPECT_FALSE(compare(actual, {{1}, {INFINITY}}).ok);
}

TEST(Data, DependsOnTheSeedAndTheNameAlone) {
  const auto first = [](const std::string& text, std::uint64_t seed) {
    return run_text(text, {.seed = seed, .keep = {"x"}}).values_of("x")->bits(0);
  };
  const ElementBits bits = first(".in x ub f32[8]", 0);
  EXPECT_EQ(bits, 0xBF3EA726U);  // users' stored results rely on this stream
  EXPECT_EQ(first(".in w ub f32[8]\n.in x gm f32[100]", 0), bits);
  EXPECT_NE(first(".in x ub f32[8]", 1), bits);
}

TEST(Data, ALargeInputThatTheProgramOverwritesIsStillJudgedAsItWas) {
  const Result result = run_text(
      ".in x gm f32[65536] = fill(1)\n.out z ub f32[1]\n.expect z = max(x)\nSetValue x, "
      "5\nSetValue z, 1",
      {.keep = {"x"}});
  EXPECT_TRUE(result.ok());
  EXPECT_EQ(result.values_of("x")->value(0), 5);
}

TEST(Data, AnUnknownBufferIsAnInputError) {
  const Result result = run_text(".in data ub f32[8]", {.keep = {"dtaa"}});
  ASSERT_EQ(exit_status(result.diagnostics), ExitStatus::BadInput);
  EXPECT_THAT(result.diagnostics[0].fix, HasSubstr("'data'"));
}

TEST(Findings, OverflowNamesTheFirstNode) {
  const Result result = run_text(
      ".in x ub f16[4] = {1, 1, 40000, 40000}\n.out z ub f16[1]\nSetVectorMask 4\nWholeReduceSum "
      "z, x\nResetMask");
  ASSERT_THAT(codes_at_lines(result.diagnostics), ElementsAre("overflow@4"));
  EXPECT_THAT(result.diagnostics[0].message, HasSubstr("lanes 2..3 of repeat 0"));
}

TEST(Findings, AnOverrunInALoopGivesItsVictimAndTheSizeNeeded) {
  const Result result = run_text(
      ".in x ub f32[40, 64]\n.buf sums ub f32[32]\n.buf next ub f32[8]\n.for i = 0, "
      "40\nWholeReduceSum sums[i], x[i, 0]\n.end");
  ASSERT_THAT(codes_at_lines(result.diagnostics), ElementsAre("out-of-bounds@5"));
  const Diagnostic& overrun = result.diagnostics[0];
  EXPECT_THAT(overrun.message, HasSubstr("into next"));
  EXPECT_THAT(overrun.fix, HasSubstr("160 bytes"));
  EXPECT_THAT(overrun.notes, testing::Contains(HasSubstr("i = 32")));
  EXPECT_EQ(overrun.count, 8);
}

TEST(Findings, ADeadlockListsEveryBlockedPipeAndCore) {
  const Result flags = run_text("WaitFlag V_MTE2, 1\nWaitFlag MTE3_V, 0");
  ASSERT_THAT(codes_at_lines(flags.diagnostics), ElementsAre("deadlock@1"));
  EXPECT_THAT(flags.diagnostics[0].message,
              testing::AllOf(HasSubstr("MTE2 waits at line 1"), HasSubstr("V waits at line 2")));
  const Result cores = run_text(".cores 3\n.if CORE > 0\nSyncAll\n.end");
  ASSERT_THAT(codes_at_lines(cores.diagnostics), ElementsAre("deadlock@3"));
  EXPECT_THAT(cores.diagnostics[0].message, HasSubstr("core 1 (and 1 more)"));
}

TEST(Findings, ARedundantBarrierComesWithItsPrice) {
  const auto program = [](const std::string& barrier) {
    return ".in x ub f32[64]\n.out y ub f32[64]\n.out z ub f32[64]\nAbs y, x\n" + barrier +
           "\nAbs z, x";
  };
  const Result with = run_text(program("PipeBarrier V"));
  const Cycles saved = with.timing.cycles - run_text(program("")).timing.cycles;
  ASSERT_THAT(codes_at_lines(with.diagnostics), ElementsAre("redundant-barrier@5"));
  EXPECT_GT(saved, Cycles{0});
  EXPECT_THAT(with.diagnostics[0].message,
              HasSubstr("saves " + std::to_string(saved.count()) + " "));
}

TEST(Findings, CanBeWaivedOrRaised) {
  const std::string collides = ".in x ub f32[4096]\n.in y ub f32[4096]\nAdd y, x, y, repeat=64";
  EXPECT_THAT(codes_at_lines(run_text(collides).diagnostics), ElementsAre("bank-conflict@3"));
  EXPECT_TRUE(run_text(collides).ok());
  EXPECT_FALSE(run_text(collides, {.warnings_as_errors = true}).ok());
  EXPECT_THAT(run_text(collides, {.allowed = {Code::BankConflict}}).diagnostics, IsEmpty());
  EXPECT_THAT(run_text(collides + " ; allow bank-conflict").diagnostics, IsEmpty());
  EXPECT_FALSE(run_text("SetVectorMask 200", {.allowed = {Code::Range}}).ok());
}

TEST(Findings, ABudgetHoldsUpToItsLastCycle) {
  const std::string text = ".in x ub f32[64]\nAbs x, x";
  const Cycles cycles = run_text(text).timing.cycles;
  EXPECT_TRUE(run_text(text, {.max_cycles = cycles}).ok());
  EXPECT_THAT(codes_at_lines(run_text(text, {.max_cycles = cycles - Cycles{1}}).diagnostics),
              ElementsAre("budget@0"));
}

TEST(Simulate, RefusesMoreCoresThanTheChipHas) {
  EXPECT_TRUE(run_text(".cores 48").ok());
  EXPECT_THAT(codes_at_lines(run_text(".cores 49").diagnostics), ElementsAre("limit@0"));
}

TEST(Simulate, StepsFollowTheirOperationsPastInsertedBarriers) {
  const Result result = run_text(".in x ub f32[64] = fill(-2)\nAbs x, x\nMuls x, x, 3",
                                 {.auto_sync = true, .step_budget = Bytes{4096}});
  ASSERT_EQ(result.steps.size(), 2);
  EXPECT_EQ(result.program.trace[result.steps[1].op].opcode, Opcode::Muls);
  const StepValues::Piece& written = result.steps[1].pieces.front();
  EXPECT_EQ((Tensor{DataType::F32, {1, 64}, written.before}).value(0), 2);
  EXPECT_EQ((Tensor{DataType::F32, {1, 64}, written.after}).value(0), 6);
}

TEST(Simulate, AThousandRunsInOneProcessAgree) {
  const Result first = simulate(assemble_shipped("sum256/block_whole.vasm"));
  ASSERT_TRUE(first.ok());
  for (int run = 0; run < 1000; ++run) {
    const Result again = simulate(assemble_shipped("sum256/block_whole.vasm"));
    ASSERT_EQ(again.timing.cycles, first.timing.cycles);
    ASSERT_EQ(again.values_of("z")->bytes, first.values_of("z")->bytes);
  }
}

TEST(Simulate, AWastefulTransferIsPricedAtWhatItsMendedTwinSaves) {
  const struct {
    Code code;
    const char* wasteful;
    const char* mended;
  } cases[] = {
      {Code::ShortBursts, "DataCopy ub+0, gm+0, bytes=32, bursts=512, src_gap=96",
       "DataCopy ub+0, gm+0, bytes=16384"},
      {Code::UnalignedRows, "DataCopyPad ub+0, gm+32, bytes=512, bursts=256, src_gap=512",
       "DataCopyPad ub+0, gm+0, bytes=512, bursts=256, src_gap=512"},
      {Code::ContendedLine, ".cores 16\nDataCopy gm+32*CORE, ub+0, bytes=32",
       ".cores 16\nDataCopy gm+512*CORE, ub+0, bytes=32"},
  };
  for (const auto& [code, wasteful, mended] : cases) {
    const Result slow = run_text(wasteful, {.check = false});
    const Result fast = run_text(mended, {.check = false});
    EXPECT_THAT(fast.diagnostics, IsEmpty()) << mended;
    ASSERT_EQ(slow.diagnostics.size(), 1) << wasteful;
    EXPECT_EQ(slow.diagnostics[0].code, code);
    const Cycles saved = slow.timing.cycles - fast.timing.cycles;
    EXPECT_THAT(slow.diagnostics[0].message,
                testing::HasSubstr("costs " + std::to_string(saved.count()) + " cycles"));
  }
  const std::string hidden =
      std::string(cases[0].wasteful) + "\n.rept 40\nAbs.f32 ub+131072, ub+65536, repeat=255\n.end";
  EXPECT_THAT(run_text(hidden, {.check = false}).diagnostics, IsEmpty());
}

}  // namespace
}  // namespace vusim
