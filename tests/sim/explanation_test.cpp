// What explains a run: its verdict, its critical path, and the view of one repeat.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sim/analysis/repeat_view.h"
#include "sim/analysis/timeline_facts.h"
#include "sim/analysis/verdict.h"
#include "tests/support/run_program.h"

namespace vusim {
namespace {

Result run_in_detail(const std::string& text) {
  return run_text(text, {.check = false, .timeline = true, .step_budget = Bytes{1 << 20}});
}

// Of the program's last operation.
RepeatView last_repeat_view(const Result& result, std::int64_t repeat) {
  const StepValues& step = result.steps.back();
  return view_repeat(result.program.trace[step.op], repeat, &step);
}

TEST(Verdict, NamesWhatBoundsTheRun) {
  const std::vector<std::pair<std::string, std::string_view>> cases{
      {"", "nothing"},
      {"Abs.f32 ub+65536, ub+0, repeat=255", "throughput"},
      {".rept 9\nAbs.f32 ub+256, ub+0\nPipeBarrier V\n.end", "latency"},
      {"Abs.f32 ub+65536, ub+0, repeat=16, src_blk=16", "bank-conflicts"},
      {".rept 99\nSetVectorMask 8\nAbs.f32 ub+256, ub+0\n.end", "masks"},
      {".rept 99\nAbs.f32 ub+256, ub+0\n.end", "issue"},
      {"DataCopy.f32 ub+0, gm+0, bytes=4096", "memory"},
      {".rept 99\nDataCopy.f32 ub+0, gm+0, bytes=32\nSetFlag MTE2_V, 0\nWaitFlag MTE2_V, 0\n"
       "SetFlag V_MTE2, 0\nWaitFlag V_MTE2, 0\n.end",
       "memory"},
      {".rept 99\nDataCopy.f32 ub+0, gm+0, bytes=8192, cache=off\n"
       "SetFlag MTE2_V, 0\nWaitFlag MTE2_V, 0\n"
       "WholeReduceSum.f32 ub+8192, ub+0, repeat=70\nSetFlag V_MTE2, 0\nWaitFlag V_MTE2, 0\n.end",
       "hand-offs"},
      {".rept 99\nDataCopy.f32 ub+0, gm+0, bytes=16384, cache=off\n"
       "SetFlag MTE2_V, 0\nWaitFlag MTE2_V, 0\n"
       "WholeReduceSum.f32 ub+65536, ub+0, repeat=64\nSetFlag V_MTE2, 0\nWaitFlag V_MTE2, 0\n.end",
       "hand-offs"},
      {".rept 99\nScalar s0 = 1\n.end", "throughput"},
      {".cores 8\n.if CORE == 0\nAbs.f32 ub+65536, ub+0, repeat=255\n.end\nSyncAll", "cores"},
      {".cores 8\n.if CORE == 0\nAbs.f32 ub+65536, ub+0, repeat=255\n.end", "cores"},
  };
  for (const auto& [program, bound] : cases) {
    const Verdict verdict = verdict_of(run_in_detail(program));
    EXPECT_EQ(name_of(verdict.cause), bound) << program << "\n" << verdict.sentence;
  }
}

TEST(Verdict, NamesTheTrueLimitAndItsLine) {
  const std::string work = "Abs.f32 ub+65536, ub+0, repeat=255\n";
  const std::vector<std::array<std::string, 3>> cases{
      {".rept 20\n" + work + ".end\nDataCopy ub+0, gm+0, bytes=8192", "vector", "line 2"},
      {".cores 24\n.for i = 0, 20\n" + work +
           "DataCopy ub+0, gm+(20*CORE+i)*32768, bytes=32768\n.end",
       "memory", "bandwidth of HBM.* line 4"},
      {".rept 20\n" + work + "DataCopy gm+0, ub+0, bytes=32, bursts=64, dst_gap=992\n.end",
       "memory", "short bursts.* line 3"},
      {".cores 16\n.rept 20\n" + work + "DataCopy gm+32*CORE, ub+0, bytes=32\n.end", "memory",
       "turns at one line.* line 4"},
      {".rept 20\n" + work + ".rept 30\nGetValue.f32 s0, ub+0\n.end\n.end", "scalar", "line 4"},
      {".rept 99\nDataCopy ub+0, gm+0, bytes=32\nPipeBarrier ALL\n.end", "latency",
       "memory latency.* line 2"},
  };
  for (const auto& [program, limit, words] : cases) {
    const Verdict verdict = verdict_of(run_in_detail(program));
    EXPECT_EQ(name_of(verdict.limit.value()), limit) << program;
    EXPECT_THAT(verdict.sentence, testing::ContainsRegex(words)) << program;
  }
}

TEST(Verdict, GivesTheFiguresAndTheLine) {
  EXPECT_EQ(verdict_of(run_in_detail("WholeReduceSum.f32 ub+256, ub+0\nPipeBarrier V")).sentence,
            "Bound by latency: V works for 7 of 42 cycles and waits 28 for results to be written, "
            "most at line 2.");
  EXPECT_EQ(verdict_of(run_in_detail("Nonsense")).sentence, "The program did not run.");
}

TEST(CriticalPath, PassesFromPipeToPipeAtAFlag) {
  const Result result = run_in_detail(R"(DataCopy.f32 ub+0, gm+0, bytes=256
SetFlag MTE2_V, 0
WaitFlag MTE2_V, 0
Abs.f32 ub+256, ub+0)");
  const Trace& trace = result.program.trace;
  const auto copy = critical_ranges(trace, *result.timing.timeline, 0, Pipe::Mte2);
  const auto vector = critical_ranges(trace, *result.timing.timeline, 0, Pipe::V);
  ASSERT_EQ(copy.size(), 1);
  ASSERT_FALSE(vector.empty());
  EXPECT_EQ(copy.front().begin, Cycles{0});
  EXPECT_EQ(copy.front().end, vector.back().begin);
  EXPECT_EQ(vector.back().end, result.timing.cycles);
  ASSERT_EQ(flag_pairs(trace).size(), 1);
  EXPECT_EQ(flag_pairs(trace).front().wait, (OpRef{0, 2}));
}

// The tree is drawn from the recorded lanes, so its top must be what the machine wrote.
TEST(RepeatView, TheTreeEndsInWhatWasWritten) {
  for (const char* name : {"WholeReduceSum", "BlockReduceSum", "PairReduceSum"}) {
    for (const char* type : {"f16", "f32"}) {
      for (const char* setting : {"ResetMask", "SetVectorMask 0x31, 0xF0F00000FF000A01",
                                  "SetMaskCount\nSetVectorMask 150", "SetSaturationFlag on"}) {
        const std::string program = fmt::format(
            ".in x ub {0}[512] = random(-9000, 40000)\n.out z ub {0}[256]\n{1}\n"
            "{2} z, x, repeat=2, src_blk=2, src_rep=1",
            type, setting, name);
        SCOPED_TRACE(program);
        const RepeatView view = last_repeat_view(run_in_detail(program), 1);
        ASSERT_FALSE(view.tree.empty());
        const std::vector<LaneView>& written = view.operands.back().lanes;
        for (std::size_t slot = 0; slot < written.size(); ++slot) {
          const TreeNode& top = view.tree.back().at(slot);
          ASSERT_EQ(top.active, written[slot].active);
          if (!top.active) continue;
          const DataType element = written[slot].type;
          EXPECT_THAT(decode(element, top.bits),
                      testing::NanSensitiveDoubleEq(decode(element, written[slot].after.value())));
        }
      }
    }
  }
}

TEST(RepeatView, MarksTheSumsThatRoundingChanged) {
  const Result result = run_in_detail(
      ".in x ub f16[4] = {2048, 1, 2, 2}\n.out z ub f16[1]\nSetVectorMask 4\nWholeReduceSum z, x");
  const std::vector<TreeNode> pairs = last_repeat_view(result, 0).tree.at(1);
  EXPECT_EQ(decode(DataType::F16, pairs[0].bits), 2048);
  EXPECT_EQ(pairs[0].exact, 2049);
  EXPECT_EQ(pairs[1].exact, std::nullopt);
}

TEST(RepeatView, GroupsDistinctBlocksByBank) {
  const RepeatView view = last_repeat_view(
      run_in_detail("Add.f32 ub+65536, ub+0, ub+32, src0_blk=8, src1_blk=0, dst_blk=16"), 0);
  EXPECT_EQ(view.reads[0].size(), 4);
  EXPECT_EQ(view.reads[8].size(), 4);
  EXPECT_EQ(view.reads[1].size(), 1);
  EXPECT_EQ(view.writes[0].size(), 8);
}

TEST(RepeatView, ShowsIndicesBitsAndBurstsAsWhatTheyAre) {
  const std::string buffers =
      ".in x ub f32[64] = iota(0, 1)\n.in y ub f32[64] = fill(9)\n.out z ub f32[64]\n";
  const auto written_by = [&](const std::string& statement, std::int64_t repeat) {
    const RepeatView view = last_repeat_view(run_in_detail(buffers + statement), repeat);
    std::vector<double> values;
    for (const LaneView& lane : view.operands.back().lanes) {
      values.push_back(decode(lane.type, lane.after.value()));
    }
    return values;
  };
  using testing::ElementsAre;
  EXPECT_THAT(written_by("WholeReduceMax z, y", 0), ElementsAre(9, 0));
  EXPECT_THAT(written_by("WholeReduceMax z, x, order=index_value", 0), ElementsAre(63, 63));
  EXPECT_THAT(written_by("DataCopy z, x, bytes=32, bursts=2, src_gap=32", 1),
              ElementsAre(16, 17, 18, 19, 20, 21, 22, 23));
  std::vector<double> below_nine(64);
  std::fill_n(below_nine.begin(), 9, 1);
  EXPECT_EQ(written_by("Compare z, x, y, mode=lt", 0), below_nine);
}

}  // namespace
}  // namespace vusim
