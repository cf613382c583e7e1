#include "sim/check/fix.h"

#include <gmock/gmock.h>

#include "tests/sim/check/support.h"
#include "tests/support/temp_dir.h"

namespace vusim {
namespace {

constexpr std::string_view kDeclarations =
    ".in a ub f32[128]\n.in b ub f32[128]\n.in g gm f32[128]\n";

FixedProgram fixed_text(std::string_view text) {
  return fix_program(text, "test.vasm", findings_of);
}

void expect_fix(std::string_view before, std::string_view after) {
  const FixedProgram fixed = fixed_text(fmt::format("{}{}", kDeclarations, before));
  EXPECT_EQ(fixed.text, fmt::format("{}{}", kDeclarations, after));
  EXPECT_EQ(summaries(fixed.remaining), Strings{}) << fixed.text;
  const Strings lines = split_lines(fixed.text);
  for (const AddedLine& added : fixed.added) {
    EXPECT_THAT(lines.at(added.line - 1), ::testing::HasSubstr(added.instruction));
  }
}

TEST(Fix, LeavesACleanProgramAlone) { expect_fix("Abs b, a ; fine", "Abs b, a ; fine"); }

TEST(Fix, KeepsIndentationCommentsAndLineEnds) {
  expect_fix("Abs b, a ; 绝对值\r\n\t Abs a, b // last",
             "Abs b, a ; 绝对值\r\n\t PipeBarrier V\r\n\t Abs a, b // last");
}

TEST(Fix, AddsOneBarrierWhereOneWillDo) {
  expect_fix("Abs b, a\nAbs b[64], a[64]\nAbs a, b\nAbs a[64], b[64]\n",
             "Abs b, a\nAbs b[64], a[64]\nPipeBarrier V\nAbs a, b\nAbs a[64], b[64]\n");
}

TEST(Fix, MendsHazardsCarriedRoundALoopWithFlagsAlone) {
  expect_fix(".rept 3\n  DataCopy a, g, bytes=256\n  Abs b, a\n.end\n",
             ".rept 3\n  SetFlag V_MTE2, 0\n  WaitFlag V_MTE2, 0\n  DataCopy a, g, bytes=256\n"
             "  SetFlag MTE2_V, 0\n  WaitFlag MTE2_V, 0\n  Abs b, a\n.end\n");
}

TEST(Fix, WorksInsideMacrosAndBranches) {
  expect_fix(".macro step to, from\n  Abs to, from\n.end\nstep b, a\nstep a, b\n",
             ".macro step to, from\n  PipeBarrier V\n  Abs to, from\n.end\nstep b, a\nstep a, b\n");
  expect_fix(".cores 2\nAbs b, a\n.if CORE == 1\n  GetValue s0, b\n.end\n",
             ".cores 2\nAbs b, a\n.if CORE == 1\n  SetFlag V_S, 0\n  WaitFlag V_S, 0\n"
             "  GetValue s0, b\n.end\n");
}

TEST(Fix, LeavesAnIncludedFileAndSaysSo) {
  const TempDir folder;
  folder.write("inner.vasm", "Abs a, b\n");
  const std::string file = folder.path("outer.vasm");
  const std::string text = fmt::format("{}Abs b, a\n.include \"inner.vasm\"\n", kDeclarations);
  const FixedProgram fixed = fix_program(text, file, [&](std::string_view version) {
    return simulate(assemble_parsed(parse_text(file, version), {})).diagnostics;
  });
  EXPECT_EQ(fixed.text, text);
  const Diagnostics left = hazards_in(fixed.remaining);
  ASSERT_EQ(left.size(), 1U);
  EXPECT_THAT(left[0].notes.back(), ::testing::HasSubstr("an included file"));
}

TEST(Fix, NeverTradesAHazardForADeadlock) {
  const std::string text = fmt::format(
      "{}Abs b, a\nWaitFlag MTE2_V, 0\nGetValue s0, b\nSetFlag MTE2_V, 0\n", kDeclarations);
  const FixedProgram fixed = fixed_text(text);
  EXPECT_EQ(fixed.text, text);
  EXPECT_EQ(summaries(fixed.remaining), Strings{"missing-flag@6<4"});
}

}  // namespace
}  // namespace vusim
