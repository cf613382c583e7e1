// Cycle counts worked out by hand from the rules of docs/timing.md.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <thread>

#include "tests/sim/timing/timing_support.h"

namespace vusim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kAdd = "Add.f32 ub+0x20000, ub+0, ub+256\n";
const std::string kWhole = "WholeReduceSum.f32 ub+0x20000, ub+0\n";
const std::string kBlock = "BlockReduceSum.f32 ub+0x20000, ub+0\n";
const std::string kLoad = "DataCopy ub+0, gm+0, bytes=8192\n";
const std::string kNextLoad = "DataCopy ub+0, gm+8192, bytes=8192\n";
const std::string kStore = "DataCopy gm+0, ub+0, bytes=8192\n";
constexpr int kFirstLoad = 7 + 1608 + 176 + 340;

const std::string kBlockThenWhole = R"(SetMaskCount
SetVectorMask 256
BlockReduceSum.f32 ub+1024, ub+0
PipeBarrier V
SetVectorMask 32
WholeReduceSum.f32 ub+2048, ub+1024
SetMaskNorm
)";

std::string describe(const CycleSplit& split) {
  std::string text =
      split.working == Cycles{0} ? "" : fmt::format("working {} ", split.working.count());
  for (std::size_t reason = 0; reason < kStallReasonCount; ++reason) {
    if (split.stalls[reason] == Cycles{0}) continue;
    text += fmt::format("{} {} ", name_of(static_cast<StallReason>(reason)),
                        split.stalls[reason].count());
  }
  return text.substr(0, text.size() - 1);
}

std::vector<std::string> assumed_keys(const std::string& text, const Chip& chip = default_chip()) {
  std::vector<std::string> keys;
  for (const std::size_t index : time_trace(trace_of(text), chip).assumptions) {
    keys.push_back(chip.parameters()[index].key);
  }
  return keys;
}

TEST(Rules, TotalCycles) {
  const struct {
    std::string text;
    int cycles;
  } cases[] = {
      {"", 0},
      {".buf t ub f32[8]\n.discard t\n", 0},
      {kAdd, 7 + 1 + 18},
      {kAdd + kAdd, 7 + 3 + 1 + 18},
      {kBlock + kBlock, 7 + 1 + 1 + 24},
      {kWhole + kAdd, 7 + 7 + 28},  // the Add completes first
      {kAdd + "PipeBarrier V\n" + kAdd, 7 + 19 + 19},
      {kAdd + "PipeBarrier MTE2\n" + kAdd, 7 + 3 + 19},
      {kAdd + "PipeBarrier ALL\n" + kAdd, 26 + 26},
      {"ResetMask\n" + kAdd, 20 + 4 + 19},
      {"ResetMask\nSetMaskNorm\nResetMask\n" + kAdd, 2 + 20 + 4 + 19},
      {kWhole + "ResetMask\nPipeBarrier V\n" + kAdd, 42 + 4 + 19},
      {kBlockThenWhole, 21 + (4 + 4 + 24) + (4 + 7 + 28)},
      {kLoad, kFirstLoad},
      {kLoad + kNextLoad, kFirstLoad + 176},
      {kLoad + "PipeBarrier MTE2\n" + kNextLoad, kFirstLoad + 176 + 340},
      {kStore, 7 + 74 + 170},
      {kLoad + kAdd, kFirstLoad},
      {kLoad + "SetFlag MTE2_V, 0\nWaitFlag MTE2_V, 0\n" + kAdd, kFirstLoad + 19},
      {"WaitFlag MTE2_V, 0\n" + kAdd + kLoad + "SetFlag MTE2_V, 0\n", 2 + kFirstLoad + 19},
      // A SetFlag does not hold its pipe.
      {kAdd + "SetFlag V_MTE3, 0\n" + kAdd + "WaitFlag V_MTE3, 0\n", 7 + 3 + 19},
      // The second wait pairs with the second set.
      {kAdd + "SetFlag V_S, 1\n" + kWhole + "SetFlag V_S, 1\nWaitFlag V_S, 1\n" +
           "Scalar s0 = 1\nWaitFlag V_S, 1\nGetValue.f32 s0, ub+0\n",
       7 + 3 + 7 + 28 + 14},
      {"Scalar s0 = 1\nScalar s1 = s0 * s0 + s0 / 2\nSetValue.f32 ub+0, s1\n", 1 + 3 + 6},
      {".cores 3\n.if CORE == 1\n" + kWhole + ".end\nSyncAll\n" + kAdd, 42 + 510 + 26},
      {".cores 97\n" + kAdd, 3 * 26},
      // The link carries 48 tiles before the last core's read is done.
      {".cores 48\nDataCopy ub+0, gm+8192*CORE, bytes=8192\n", 7 + 1608 + 489 + 340},
  };
  for (const auto& expected : cases) {
    EXPECT_EQ(cycles_of(expected.text), expected.cycles) << expected.text;
  }
}

TEST(Rules, TheLinesOfAVectorProgramAddUpToItsCycles) {
  const Trace trace = trace_of(kBlockThenWhole);
  const Timing timing = time_trace(trace, default_chip());
  std::vector<std::string> lines;
  for (const Op& op : trace.cores[0]) {
    const SiteCost& cost = timing.sites[static_cast<std::size_t>(op.site)];
    EXPECT_EQ(cost.count, 1);
    lines.push_back(describe(cost.split));
  }
  EXPECT_THAT(lines, ElementsAre("issue 20", "issue 1 mask 4", "working 4", "barrier 24", "mask 4",
                                 "working 7 drain 28", ""));
  const PipeUsage& vector = timing.pipes[index_of(Pipe::V)];
  EXPECT_EQ(describe(vector.split), "working 11 issue 21 mask 8 barrier 24 drain 28");
  EXPECT_EQ(vector.busy.count(), 71);
  EXPECT_EQ(vector.idle.count(), 0);
}

TEST(Rules, TheCriticalPathCrossesPipesAndLeavesOutWhatIsHidden) {
  const Trace trace = trace_of(kLoad + "SetFlag MTE2_V, 0\n" + kWhole + "WaitFlag MTE2_V, 0\n" +
                               "ResetMask\n" + kAdd);
  const Timeline timeline = *time_trace(trace, default_chip(), {.timeline = true}).timeline;
  std::vector<bool> critical;
  for (const OpTimes& times : timeline.ops[0]) critical.push_back(times.critical);
  EXPECT_THAT(critical, ElementsAre(true, true, false, true, true, true));
  EXPECT_EQ(timeline.ops[0][1].completed.count(), kFirstLoad);
  const std::vector<Interval>& lane = timeline.lanes[0][index_of(Pipe::V)];
  const auto wait = std::ranges::find(lane, StallReason::Flag, &Interval::stall);
  ASSERT_NE(wait, lane.end());
  EXPECT_EQ(wait->waited_for, (OpRef{0, 1}));
}

TEST(Rules, InsertedFlagsArePrivateAndUncounted) {
  Trace trace = trace_of(kLoad + "SetFlag MTE2_V, 0\n" + kNextLoad + "SetFlag MTE2_V, 0\n" +
                         "WaitFlag MTE2_V, 0\n" + kAdd + "WaitFlag MTE2_V, 0\n");
  EXPECT_EQ(time_trace(trace, default_chip()).cycles.count(), kFirstLoad + 176);
  edit_ops(trace, [](std::size_t index, Op& op) { op.inserted = index == 3 || index == 4; });
  const Timing timing = time_trace(trace, default_chip());
  EXPECT_EQ(timing.cycles.count(), kFirstLoad + 176 + 19);
  const SiteCost& wait = timing.sites[static_cast<std::size_t>(trace.cores[0][4].site)];
  EXPECT_EQ(wait.count, 0);
  EXPECT_GT(wait.split[StallReason::Flag], Cycles{0});
}

TEST(Rules, WhatIfOptions) {
  const Trace chain = trace_of(kAdd + "PipeBarrier V\n" + kAdd);
  EXPECT_EQ(time_trace(chain, default_chip(), {.without_barrier = chain.cores[0][1].site}).cycles,
            Cycles{7 + 3 + 19});
  const std::string uneven = ".cores 2\n.if CORE == 0\n" + kLoad + ".end\nSyncAll\n";
  EXPECT_EQ(cycles_of(uneven, default_chip(), {.only_core = 1}), 1 + 510);
  EXPECT_EQ(cycles_of(uneven, default_chip(), {.only_core = 0}), kFirstLoad + 510);
}

TEST(Rules, AssumptionsAreThoseThatTheRunUsed) {
  EXPECT_THAT(assumed_keys(kBlockThenWhole), ElementsAre());
  const std::string partial = "SetVectorMask 32\n" + kBlock;
  EXPECT_THAT(assumed_keys(partial), ElementsAre("rate.block_reduce_f32_partial"));
  EXPECT_THAT(assumed_keys(partial, chip_with({"rate.block_reduce_f32_partial=1"})), ElementsAre());
  EXPECT_THAT(assumed_keys("SyncAll\n"), ElementsAre("scalar.sync_all"));
}

// 32 tiles from global memory, each summed by whole reductions, through one buffer or two.
std::string streaming_sum(int buffers, int cores = 1) {
  return fmt::format(R"(.cores {1}
.for b = 0, {0}
  SetFlag V_MTE2, b
.end
.for tile = 0, 32
  .set b = tile % {0}
  WaitFlag V_MTE2, b
  DataCopy ub+b*32768, gm+(32*CORE+tile)*32768, bytes=32768
  SetFlag MTE2_V, b
  WaitFlag MTE2_V, b
  WholeReduceSum.f32 ub+0x20000, ub+b*32768, repeat=128
  SetFlag V_MTE2, b
.end
)",
                     buffers, cores);
}

TEST(Overlap, DoubleBufferingHidesTheArithmetic) {
  constexpr int kCopy = 702 + 340;
  constexpr int kSum = 128 * 7 + 28;
  const Timing single = time_trace(trace_of(streaming_sum(1)), default_chip());
  const Timing twice = time_trace(trace_of(streaming_sum(2)), default_chip());
  const auto both_busy = [](const Timing& timing) {
    return timing.pipes[index_of(Pipe::V)].busy + timing.pipes[index_of(Pipe::Mte2)].busy;
  };
  EXPECT_EQ(single.cycles.count(), 2 + 7 + 1608 + 32 * (kCopy + kSum));
  EXPECT_LE(both_busy(single), single.cycles);
  EXPECT_LT(twice.cycles.count(), single.cycles.count() * 6 / 10);
  EXPECT_GT(both_busy(twice), twice.cycles * 3 / 2);
}

TEST(Overlap, MoreCoresStopPayingAtTheBandwidth) {
  std::map<int, double> bytes_per_cycle;
  for (const int cores : {1, 8, 32, 48}) {
    bytes_per_cycle[cores] =
        32.0 * 32768 * cores / static_cast<double>(cycles_of(streaming_sum(2, cores)));
  }
  EXPECT_GT(bytes_per_cycle[8], 7.9 * bytes_per_cycle[1]);
  EXPECT_LT(bytes_per_cycle[48], 1.05 * bytes_per_cycle[32]);
  EXPECT_LT(bytes_per_cycle[48], 805);
  EXPECT_GT(bytes_per_cycle[48], 0.9 * 805);
}

TEST(Robustness, WhatCannotRunStillEnds) {
  const Assembly stuck = assemble_text(kAdd + "WaitFlag MTE2_V, 0\n" + kAdd + "PipeBarrier ALL\n");
  EXPECT_EQ(time_trace(stuck.program.trace, default_chip()).cycles.count(), 26);

  const Trace crowded = trace_of(".cores 49\nSyncAll\n");
  EXPECT_EQ(time_trace(crowded, default_chip()).cycles.count(), 2 * 511);
}

TEST(Robustness, AFullQueueDoesNotHoldBackTheSetThatItWaitsFor) {
  const std::string text = "WaitFlag S_V, 0\n" + kAdd + kAdd + kAdd + "SetFlag S_V, 0\n";
  EXPECT_EQ(cycles_of(text, chip_with({"scalar.queue_depth=1"})), 8 + 3 + 3 + 19);
}

TEST(Robustness, EveryParameterMayTakeItsExtremes) {
  const Trace trace = trace_of(streaming_sum(2, 2) + kBlockThenWhole + kStore + "SyncAll\n" +
                               "Exp.f32 ub+0, ub+0, repeat=40\n");
  for (const ChipParameter& parameter : default_chip().parameters()) {
    for (const double value : {range_of(parameter).min, range_of(parameter).max}) {
      const Timing timing = time_trace(trace, *default_chip().with(parameter.key, value));
      const SiteId last = trace.cores[0][trace.cores[0].size() - 1].site;
      EXPECT_GT(timing.sites[static_cast<std::size_t>(last)].split.working, Cycles{0})
          << parameter.key << " = " << value;
    }
  }
}

TEST(Robustness, AThousandSilentRunsInOneProcessFromTwoThreads) {
  const Trace trace = trace_of(kLoad + kBlockThenWhole);
  const auto run_many = [&] {
    for (int run = 0; run < 500; ++run) {
      ASSERT_EQ(time_trace(trace, default_chip(), {.waveform = run == 0}).cycles.count(),
                kFirstLoad);
    }
  };
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  std::thread other(run_many);
  run_many();
  other.join();
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
}

TEST(Waveform, WiresChangeWhenTheTimelineDoes) {
  const Timing timing = time_trace(trace_of(kBlockThenWhole), default_chip(), {.waveform = true});
  EXPECT_FALSE(timing.timeline);
  for (const char* part : {"$scope module V $end", " stall_barrier ", "\n#21\n", "\n#25\n",
                           "\n#29\n", "\n#53\n", "\n#57\n", "\n#64\n", "\n#92\n"}) {
    EXPECT_THAT(timing.waveform, HasSubstr(part));
  }
}

// Costs are remembered in a long run, and these are more operations than there is room for.
TEST(Timing, ALongLoopCostsWhatItsPassesDo) {
  const auto passes = [](int count) {
    return cycles_of(fmt::format(R"(.for pass = 0, {}
  .for i = 0, 200
    Add.f32 ub+0x20000, ub+0, ub+(32 * i), repeat=1 + i % 7
    PipeBarrier V
  .end
.end
)",
                                 count));
  };
  EXPECT_EQ(passes(12) - passes(2), 10 * (passes(2) - passes(1)));
}

}  // namespace
}  // namespace vusim
