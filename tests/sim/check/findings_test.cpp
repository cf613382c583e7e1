#include <gmock/gmock.h>

#include "tests/sim/check/support.h"

namespace vusim {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// These come before every case, whose findings are numbered from its own first line.
constexpr std::string_view kBuffers = R"(.in a ub f32[512]
.in b ub f32[512]
.in c ub f32[512]
.in h ub f16[512]
.in g gm f32[512]
.buf u ub f32[512]
.buf v ub f32[512]
.buf bits ub u8[256]
.buf w gm f32[512]
)";
constexpr int kBufferLines = 9;

struct Case {
  std::string_view name;
  std::string_view lines;  // `|` ends a line
  Strings expected;
};

std::string program_of(std::string_view lines) {
  std::string text = fmt::format("{}{}\n", kBuffers, lines);
  std::replace(text.begin(), text.end(), '|', '\n');
  return text;
}

Strings renumbered(Diagnostics findings) {
  for (Diagnostic& finding : findings) {
    finding.place.line -= kBufferLines;
    if (finding.related) finding.related->line -= kBufferLines;
  }
  return summaries(findings);
}

void expect_findings(const std::vector<Case>& cases) {
  for (const Case& each : cases) {
    EXPECT_EQ(renumbered(findings_of(program_of(each.lines))), each.expected) << each.name;
  }
}

// clang-format off
TEST(Ordering, WithinOnePipe) {
  expect_findings({
    {"read after write", "Abs b, a|Abs c, b", {"missing-barrier@2<1"}},
    {"write after read", "Abs b, a|Abs a, c", {"missing-barrier@2<1?"}},
    {"write after write", "Abs b, a|Abs b, c", {"missing-barrier@2<1?"}},
    {"a warning hides no error", "Abs a, a|Abs a, a", {"missing-barrier@2<1"}},
    {"nor in a later pass", ".for i = 0, 2|Abs b, a|Abs b, c[64 * i]|Abs c[64], a|.end",
     {"missing-barrier@2<3?", "missing-barrier@3<2?", "missing-barrier@3<4", "missing-barrier@4<3?",
      "missing-barrier@4<4?"}},
    {"a destination that is read", "Abs b, a|Axpy b, c, 2", {"missing-barrier@2<1"}},
    {"a copy within the UB is on V", "DataCopy b, a, bytes=32|Abs c, b", {"missing-barrier@2<1"}},
    {"neighbouring results", "WholeReduceSum b[0], a|WholeReduceSum b[1], a[64]", {}},
    {"interleaved lanes",
     "SetVectorMask 0, 0x5555|Abs b, a|SetVectorMask 0, 0xAAAA|Abs c, b|ResetMask", {}},
    {"one lane in common",
     "SetVectorMask 0, 0x5555|Abs b, a|SetVectorMask 0, 0xEAAA|Abs c, b|ResetMask",
     {"missing-barrier@4<2"}},
    {"interleaved blocks", "Abs b, a, dst_blk=2|Abs c, b[8], src_blk=2", {}},
    {"outbound copies", "DataCopy g, a, bytes=64|DataCopy g[15], b, bytes=32",
     {"missing-barrier@2<1"}},
    {"atomics of one kind",
     "DataCopy g, a, bytes=32, atomic=add|DataCopy g, b, bytes=32, atomic=add", {}},
    {"atomics of two kinds",
     "DataCopy g, a, bytes=32, atomic=add|DataCopy g, b, bytes=32, atomic=max",
     {"missing-barrier@2<1"}},
    {"the scalar unit is in order", "SetValue a, 1|GetValue s0, a|SetValue a, 2", {}},
    {"a round trip of flags",
     "Abs b, a|SetFlag V_MTE3, 0|WaitFlag V_MTE3, 0|SetFlag MTE3_V, 0|WaitFlag MTE3_V, 0|Abs c, b",
     {}},
    {"waived", "Abs b, a|Abs c, b ; allow missing-barrier", {}},
  });
}

TEST(Ordering, BetweenPipes) {
  expect_findings({
    {"no flag", "DataCopy a, g, bytes=32|Abs b, a", {"missing-flag@2<1"}},
    {"set too early", "SetFlag MTE2_V, 0|DataCopy a, g, bytes=32|WaitFlag MTE2_V, 0|Abs b, a",
     {"missing-flag@4<2"}},
    {"the wrong way", "DataCopy a, g, bytes=32|SetFlag V_MTE2, 0|WaitFlag V_MTE2, 0|Abs b, a",
     {"missing-flag@4<1"}},
    {"through gm", "DataCopy g, a, bytes=32|DataCopy b, g, bytes=32", {"missing-flag@2<1"}},
    {"a chain", "DataCopy a, g, bytes=32|SetFlag MTE2_V, 0|WaitFlag MTE2_V, 0|SetFlag V_MTE3, 0|"
     "WaitFlag V_MTE3, 0|DataCopy w, a, bytes=32", {}},
    {"what S waited for", "DataCopy a, g, bytes=32|SetFlag MTE2_S, 0|WaitFlag MTE2_S, 0|Abs b, a",
     {}},
    {"but not its own stores", "SetValue a, 1|SetFlag MTE2_S, 0|WaitFlag MTE2_S, 0|Abs b, a",
     {"missing-flag@4<1"}},
    {"nor its own loads", "GetValue s0, b|Abs b, a", {"missing-flag@2<1"}},
    {"all pipes", "SetValue a, 1|DataCopy b, g, bytes=32|PipeBarrier ALL|Add c, a, b", {}},
    {"a wait before its set", "WaitFlag MTE2_V, 0|Abs b, a|DataCopy a, g, bytes=32|"
     "SetFlag MTE2_V, 0",
     {}},
    {"S waits only after the dispatch",
     "WaitFlag MTE3_V, 0|Abs b, a|DataCopy a, g, bytes=32|SetFlag MTE2_S, 0|SetFlag MTE3_V, 0|"
     "WaitFlag MTE2_S, 0", {"missing-flag@2<3"}},
    {"the nearest of two readers", "Abs b, a|SetFlag V_MTE2, 0|WaitFlag V_MTE2, 0|Abs c, a|"
     "DataCopy a, g, bytes=32|SetValue a, 1",
     {"missing-flag@5<4", "missing-flag@6<4", "missing-flag@6<5"}},
    {"a write long ago", "Abs b, a|SetFlag V_MTE2, 0|WaitFlag V_MTE2, 0|SetFlag MTE2_V, 0|"
     "WaitFlag MTE2_V, 0|.rept 500|Abs v, c|PipeBarrier V|.end|DataCopy c, g, bytes=32|"
     "GetValue s0, b", {"missing-flag@10<7", "missing-flag@11<1"}},
    {"the accumulator", "WholeReduceSum b, a, accumulate=1|GetAccVal s0", {"missing-flag@2<1"}},
    {"the accumulator, in a loop", ".rept 2|WholeReduceSum b, a, accumulate=1|SetFlag V_S, 0|"
     "WaitFlag V_S, 0|GetAccVal s0|.end", {}},
    {"two maxima share a register", "WholeReduceMax b, a|WholeReduceMax c, a", {}},
  });
}

TEST(Ordering, BetweenCores) {
  expect_findings({
    {"own bytes", ".cores 3|DataCopyPad w[CORE], a, bytes=4", {}},
    {"one byte too many", ".cores 3|DataCopyPad.u8 w[CORE], a, bytes=5", {"core-race@2<2"}},
    {"reads", ".cores 3|DataCopy a, g, bytes=32", {}},
    {"atomics", ".cores 3|DataCopy g, a, bytes=32, atomic=add", {}},
    {"an own read hides no other's", ".cores 2|DataCopy a, g, bytes=32|PipeBarrier ALL|"
     ".if CORE == 1|DataCopy g, a, bytes=32|.end", {"core-race@5<2"}},
    {"SyncAll", ".cores 2|DataCopy g[8 * CORE], a, bytes=32|SyncAll|DataCopy a, g, bytes=64", {}},
    {"the same bytes", ".cores 3|DataCopy w, a, bytes=32", {}},
    {"the same bytes, where they overlap", ".cores 3|DataCopy w[8 * CORE], a[8 * CORE], bytes=64", {}},
    {"other bytes on one core", ".cores 3|DataCopy w, a[CORE / 2 * 8], bytes=32", {"core-race@2<2"}},
    {"a read between a core's two writes",
     ".cores 2|.if CORE == 0|DataCopy w, b, bytes=32|PipeBarrier ALL|DataCopy u, w, bytes=32|"
     "PipeBarrier ALL|.end|DataCopy w, a, bytes=32", {"core-race@8<5"}},
    {"scalars in one line", ".cores 2|SetValue w[15 * CORE], 1", {"stale-cache@2<2"}},
    {"scalars in lines of their own", ".cores 2|SetValue w[16 * CORE], 1", {}},
    {"scalars in one line, in turn",
     ".cores 2|.for i = 0, 2|.if i == CORE|SetValue w[CORE], 1|.end|SyncAll|.end", {}},
  });
}

TEST(Registers, ThatNothingWroteWarn) {
  expect_findings({
    {"as a scalar", "Muls u, a, s3", {"uninitialised@1?"}},
    {"in an expression", "Scalar s0 = s0 + 1|Scalar s1 = s0 + 1", {"uninitialised@1?"}},
    {"written", "GetValue s3, a|Muls u, a, s3", {}},
  });
}

TEST(Types, ThatAreMisreadWarnIfTheyReachAResult) {
  expect_findings({
    {"moved as another float", ".in q ub bf16[128]|.out z ub bf16[128]|Muls.f16 z, q, 1",
     {"lossy@3?"}},
    {"moved as integers", ".in q ub bf16[128]|.out z ub bf16[128]|Muls.i16 z, q, 1", {}},
    {"in lanes that go nowhere",
     ".out z ub f32[8]|Abs.f16 u, h|PipeBarrier V|SetVectorMask 8|Abs u, a|ResetMask|PipeBarrier V|"
     "Abs v, u|PipeBarrier V|SetVectorMask 8|Abs z, v|ResetMask", {}},
  });
}

TEST(Flags, Misuse) {
  expect_findings({
    {"left set", "SetFlag V_S, 2", {"flag-misuse@1"}},
    {"set twice", "SetFlag V_S, 2|SetFlag V_S, 2|WaitFlag V_S, 2|WaitFlag V_S, 2",
     {"flag-misuse@2<1"}},
    {"one id for every pass", ".rept 3|SetFlag MTE2_V, 0|WaitFlag MTE2_V, 0|.end", {}},
    {"a held second set that provably follows the wait",
     "SetFlag V_MTE3, 0|WaitFlag MTE3_V, 1|SetFlag V_MTE3, 0|WaitFlag V_MTE3, 0|SetFlag MTE3_V, 1|"
     "WaitFlag V_MTE3, 0", {}},
    {"one that only happens to",
     "SetFlag V_MTE3, 0|WaitFlag MTE2_V, 1|SetFlag V_MTE3, 0|WaitFlag V_MTE3, 0|SetFlag MTE2_V, 1|"
     "WaitFlag V_MTE3, 0", {"flag-misuse@3<1"}},
  });
}

TEST(Barriers, Redundant) {
  expect_findings({
    {"nothing to order", "Abs b, a|PipeBarrier V|Abs c, a", {"redundant-barrier@2?"}},
    {"it prevents a warning", "Abs b, a|PipeBarrier V|Abs a, c", {}},
    {"after the pipe's last instruction", "Abs b, a|PipeBarrier V|SetFlag V_S, 0|WaitFlag V_S, 0|"
     "GetValue s0, b|PipeBarrier ALL", {}},
    {"of two, the second", "Abs b, a|PipeBarrier V|PipeBarrier V|Abs c, b",
     {"redundant-barrier@3?"}},
    {"of two, the dearer", "Abs b, a|PipeBarrier ALL|PipeBarrier V|Abs c, b",
     {"redundant-barrier@2?"}},
    {"of two, the one not needed anyway",
     "Abs b, a|PipeBarrier V|Abs c, a|PipeBarrier V|Add a[64], b, c", {"redundant-barrier@2?"}},
    {"needed in one pass only", ".for i = 0, 3|Abs b[64 * (i / 2)], a|PipeBarrier V|.end", {}},
    {"needed on one core only", ".cores 2|Abs b, a|PipeBarrier V|Abs c, b[64 * CORE]", {}},
    {"flags order it already", "Abs b, a|PipeBarrier V|SetFlag V_S, 0|WaitFlag V_S, 0|Abs c, b",
     {"redundant-barrier@2?"}},
  });
}

TEST(Operands, Overlap) {
  expect_findings({
    {"in place", "Add a, a, b, repeat=8", {}},
    {"shifted by a block", "Abs a, a[8]", {"overlap@1"}},
    {"shifted, but masked apart", "SetVectorMask 8|Abs a, a[8]|ResetMask", {}},
    {"another block stride", "Abs a, a, src_blk=2", {"overlap@1"}},
    {"the source runs ahead", "Abs a, a[64], repeat=4", {}},
    {"the source runs behind", "Abs a[64], a, repeat=4", {"overlap@1"}},
    {"folding rows", "Add a, a, a[64], repeat=4, dst_rep=16, src0_rep=16, src1_rep=16", {}},
    {"accumulation", "Max b, a, b, repeat=8, dst_rep=0, src1_rep=0", {}},
    {"not for Div", "Div b, a, b, repeat=8, dst_rep=0, src1_rep=0", {"overlap@1"}},
    {"accumulation in the destination", "MulAddDst c, a, b, repeat=8, dst_rep=0", {}},
    {"a reduction in place", "BlockReduceSum a, a, repeat=8", {}},
    {"a reduction onto unread data", "WholeReduceSum a[64], a, repeat=2", {"overlap@1"}},
    {"narrowing in place", "Cast.f16.f32 a, a, repeat=8", {}},
    {"widening in place", "Cast.f32.f16 h, h", {"overlap@1"}},
    {"widening from the upper half", "Cast.f32.f16 h, h[256], repeat=4", {}},
    {"Brcb", "Brcb a, a", {"overlap@1"}},
    {"Transpose in place", "Transpose h, h", {}},
    {"a copy onto itself", "DataCopy a[8], a, bytes=64", {"overlap@1"}},
    {"a copy of nothing", "DataCopyPad gm+0, a, bytes=0", {}},
    {"the last repeat wins", "WholeReduceSum b, a, repeat=2, dst_rep=0", {"self-overwrite@1?"}},
    {"interleaved repeats", "Abs b, a, repeat=2, dst_blk=2, dst_rep=1", {}},
    {"one repeat too many", "Abs b, a, repeat=3, dst_blk=2, dst_rep=1", {"self-overwrite@1?"}},
  });
}

TEST(Masks, Misuse) {
  expect_findings({
    {"lanes off", "SetVectorMask 64", {"mask-leak@1?"}},
    {"all lanes", "SetVectorMask 128", {}},
    {"the count stays", "SetMaskCount|SetVectorMask 9|SetMaskNorm", {"mask-leak@2?"}},
    {"Copy keeps its repeats",
     "SetMaskCount|SetVectorMask 64|Copy b, a, repeat=2|SetMaskNorm|ResetMask", {}},
  });
}

TEST(Initialisation, FollowsGarbage) {
  expect_findings({
    {"never written", ".out z ub f32[8]", {"uninitialised@1"}},
    {"it reaches nothing", ".out z ub f32[64]|Abs v, u|Abs z, a", {}},
    {"the first read is named", ".out z ub f32[64]|Abs v, u|PipeBarrier V|Abs z, v",
     {"uninitialised@2<1"}},
    {"it stays in the padding", ".in x ub f32[60]|.out z ub f32[60]|Exp z, x", {}},
    {"a sum takes the padding in", ".in x ub f32[60]|.out z ub f32[1]|WholeReduceSum z, x",
     {"uninitialised@3<2"}},
    {"only the last block's sum", ".in x ub f32[60]|.out z ub f32[7]|BlockReduceSum z, x", {}},
    {"overwritten", ".out z ub f32[64]|Abs z, u|PipeBarrier V|Abs z, a", {}},
    {"through gm", ".out z ub f32[8]|DataCopy w, u, bytes=32|PipeBarrier ALL|"
     "DataCopy z, w, bytes=32", {"uninitialised@2<1"}},
    {"through registers", ".out z ub f32[64]|GetValue s0, u|Scalar s1 = s0 * 2|Adds z, a, s1",
     {"uninitialised@2<1"}},
    {"a register that is replaced", ".out z ub f32[64]|GetValue s0, u|GetValue s0, b|Adds z, a, s0",
     {}},
    {"through the accumulator", ".out z ub f32[1]|WholeReduceSum v, u, accumulate=1|"
     "PipeBarrier ALL|GetAccVal s0|SetValue z, s0", {"uninitialised@2<1"}},
    {"an accumulator never filled", ".out z ub f32[1]|GetAccVal s0|SetValue z, s0",
     {"uninitialised@2<1"}},
    {"an atomic onto nothing", ".out z gm f32[8]|DataCopy z, a, bytes=32, atomic=add",
     {"uninitialised@2<1"}},
    {"discarded", ".out z ub f32[64]|.discard a|Abs z, a", {"uninitialised@3<1"}},
    {"pads with a value", ".out z ub f32[8]|DataCopyPad z, g, bytes=20, right=3, pad=0", {}},
    {"pads without", ".out z ub f32[8]|DataCopyPad z, g, bytes=20, right=3", {"uninitialised@1"}},
    {"only core 0's ub counts", ".cores 2|.out z ub f32[64]|.if CORE == 0|Abs z, a|.end", {}},
    {"lanes that Select does not choose",
     ".in pick ub u8[8] = fill(255)|.out z ub f32[64]|Select z, pick, a, u", {}},
    {"lanes that it does", ".in pick ub u8[8] = fill(127)|.out z ub f32[64]|Select z, pick, a, u",
     {"uninitialised@3<2"}},
    {"garbage bits beside good ones", ".in x ub f32[60]|.out z ub f32[60]|"
     "Compare bits, x, a, mode=lt|PipeBarrier V|Not.u16 bits, bits|PipeBarrier V|"
     "Select z, bits, a, b", {}},
    {"a garbage bit", ".in x ub f32[60]|.out z ub f32[61]|Compare bits, x, a, mode=lt|"
     "PipeBarrier V|Select z, bits, a, b", {"uninitialised@3<2"}},
    {"an address", ".buf offsets ub u32[64]|Gather v, a, offsets", {"uninitialised@2"}},
    {"elements that Gather skips",
     ".in x ub f32[1]|.in offsets ub u32[64] = fill(0)|.out z ub f32[64]|Gather z, x, offsets", {}},
  });
}
// clang-format on

TEST(Wording, AHazardSaysAllThatIsNeededToActOnIt) {
  const Diagnostics findings = findings_of(program_of(
      ".cores 2|SetFlag V_MTE3, 0|SetVectorMask 24|.for i = 5, 8|Abs b[64 * i], a|"
      "DataCopy w[64 * i - 256 * CORE], b[64 * i + 8], bytes=128|.end|WaitFlag V_MTE3, 0|"
      "ResetMask"));
  ASSERT_THAT(renumbered(findings), ElementsAre("missing-flag@6<5"));
  const Diagnostic finding = hazards_in(findings).front();
  EXPECT_EQ(finding.count, 6);
  EXPECT_EQ(finding.message,
            "read after write: DataCopy on MTE3 reads bytes 1312..1375 of b, which Abs on V may "
            "still be writing");
  EXPECT_EQ(finding.fix, "insert `SetFlag V_MTE3, 1` and `WaitFlag V_MTE3, 1` before line 15");
  EXPECT_THAT(finding.notes, ElementsAre(HasSubstr("core 0, i = 5"), HasSubstr("core 0, i = 5"),
                                         HasSubstr("the first 24 lanes, set at line 12")));
}

TEST(Wording, WithNoFlagFreeTheAdviceIsToDrainAllPipes) {
  const Diagnostics findings = hazards_in(findings_of(
      program_of(".for id = 0, 6|SetFlag V_S, id|.end|Abs b, a|GetValue s0, b|.for id = 0, 6|"
                 "WaitFlag V_S, id|.end")));
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_THAT(findings[0].fix, HasSubstr("`PipeBarrier ALL`"));
}

// The lines from `first` to `last` become one library call.
CheckReport check_as_cpp(std::string_view lines, int first = 0, int last = 0) {
  Trace trace = assemble_text(program_of(lines)).program.trace;
  SiteId call = SiteId::None;
  edit_ops(trace, [&](std::size_t, Op& op) {
    const int line = trace[op.site].line - kBufferLines;
    if (line == first) call = op.site;
    if (line >= first && line <= last) op.site = call;
  });
  trace.front_end = FrontEnd::Cpp;
  return check_trace(trace);
}

TEST(CppKernels, HaveTheirOwnRulesForUndefinedData) {
  const auto findings = [](std::string_view lines) {
    return renumbered(check_as_cpp(lines).diagnostics);
  };
  EXPECT_THAT(findings("DataCopy u, w, bytes=32|PipeBarrier ALL|GetValue s0, u"), IsEmpty());
  EXPECT_THAT(findings("Abs v, u|PipeBarrier ALL|GetValue s0, v"),
              ElementsAre("uninitialised@1<3"));
  EXPECT_THAT(findings("DataCopy w, u, bytes=32"), ElementsAre("uninitialised@1?"));
}

TEST(CppKernels, AreNotBlamedForWhatALibraryCallIssues) {
  constexpr std::string_view kLines = "SetVectorMask 9|Abs b, a|PipeBarrier V|Abs c, a";
  const CheckReport by_hand = check_as_cpp(kLines);
  EXPECT_THAT(renumbered(by_hand.diagnostics), ElementsAre("mask-leak@1?"));
  EXPECT_EQ(by_hand.redundant_barriers.size(), 1U);
  const CheckReport in_a_call = check_as_cpp(kLines, 1, 4);
  EXPECT_THAT(in_a_call.diagnostics, IsEmpty());
  EXPECT_THAT(in_a_call.redundant_barriers, IsEmpty());
}

TEST(CppKernels, GetTheirAdviceInCpp) {
  const Diagnostics findings =
      check_as_cpp("DataCopy a, g, bytes=32|Abs b, a|Abs c, b").diagnostics;
  ASSERT_EQ(findings.size(), 2U);
  EXPECT_THAT(findings[0].fix, AllOf(HasSubstr("`SetFlag<HardEvent::MTE2_V>(EVENT_ID0);`"),
                                     HasSubstr("`WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);`")));
  EXPECT_THAT(findings[1].fix, HasSubstr("`PipeBarrier<PIPE_V>();`"));
}

// What was inserted, as "line: text x count".
Strings inserted_into(std::string_view lines, const Strings& still_found = {}) {
  const Result result = run_text(program_of(lines), {.auto_sync = true});
  EXPECT_EQ(renumbered(result.diagnostics), still_found) << lines;
  Strings inserted;
  for (const Insertion& each : result.insertions) {
    inserted.push_back(fmt::format("{}: {} x {}",
                                   result.program.trace[each.before].line - kBufferLines, each.text,
                                   each.count));
  }
  return inserted;
}

TEST(AutoSync, InsertsWhatTheCompilerDoesAndNothingElse) {
  EXPECT_THAT(inserted_into("Abs b, a|Abs c, a"), IsEmpty());
  EXPECT_THAT(inserted_into(".rept 5|Add c, a, b|.end"), ElementsAre("2: PipeBarrier V x 4"));
  EXPECT_THAT(inserted_into("Abs b, a|GetValue s0, b|Abs b, c"),
              ElementsAre("2: SetFlag V_S; WaitFlag V_S x 1", "3: SetFlag S_V; WaitFlag S_V x 1"));
  EXPECT_THAT(inserted_into("DataCopy a, g, bytes=32|Abs b, a", {"missing-flag@2<1"}), IsEmpty());
  EXPECT_THAT(
      inserted_into("DataCopy a, g, bytes=32|DataCopy a, g, bytes=32", {"missing-barrier@2<1"}),
      IsEmpty());
}

TEST(AutoSync, HasFlagsOfItsOwn) {
  EXPECT_THAT(inserted_into("SetFlag V_S, 0|Abs b, a|GetValue s0, b|WaitFlag V_S, 0"),
              Contains("3: SetFlag V_S; WaitFlag V_S x 1"));
}

TEST(AutoSync, NeverMakesADeadlock) {
  EXPECT_THAT(inserted_into("Abs b, a|WaitFlag MTE2_V, 0|GetValue s0, b|SetFlag MTE2_V, 0",
                            {"missing-flag@3<1"}),
              IsEmpty());
}

TEST(AutoSync, KeepsTheChoicesOfASelect) {
  EXPECT_THAT(inserted_into(".in pick ub u8[8] = fill(255)|.out z ub f32[64]|Abs b, a|"
                            "Select z, pick, b, u"),
              ElementsAre("4: PipeBarrier V x 1"));
}

TEST(AutoSync, CostsWhatTheSameBarrierCostsByHand) {
  EXPECT_EQ(run_text(program_of("Abs b, a|Abs c, b"), {.auto_sync = true}).timing.cycles,
            run_text(program_of("Abs b, a|PipeBarrier V|Abs c, b")).timing.cycles);
}

// By then the checker knows the operation, and must not take its old bytes or its old place.
TEST(Findings, FollowAGatherWhoseOffsetsChangeLateInALoop) {
  const std::string loop = R"(.in a ub f32[64]
.buf u ub f32[64]
.buf at ub u32[64] = fill(0)
.out z ub f32[64] = fill(0)
.buf t ub f32[64]
.for i = 0, 1000
  .if i == 900
    Duplicate at, {}
    PipeBarrier V
  .end
  Gather t, ub+0, at
  PipeBarrier V
  Add z, t, z
  PipeBarrier V
.end
)";
  EXPECT_THAT(summaries(findings_of(fmt::format(fmt::runtime(loop), 4))), IsEmpty());
  const Diagnostics findings = findings_of(fmt::format(fmt::runtime(loop), 256));
  ASSERT_THAT(summaries(findings), ElementsAre("uninitialised@11<4"));
  EXPECT_THAT(findings.front().notes, Contains(HasSubstr("i = 900")));
}

}  // namespace
}  // namespace vusim
