// The memory system and the scalar unit's own time, worked out by hand from docs/timing.md.
#include <fmt/core.h>

#include <list>
#include <random>
#include <set>

#include "sim/timing/memory/cache_contents.h"
#include "sim/timing/memory/line_turns.h"
#include "tests/sim/timing/timing_support.h"

namespace vusim {
namespace {

constexpr int kHead = 7;
constexpr int kHit = 155;
constexpr int kMiss = 340;
constexpr int kLanding = 170;
constexpr int kStartUp = 1608;

std::string read_of(const std::string& rest) { return "DataCopyPad ub+0, " + rest + "\n"; }
std::int64_t warm_cycles(const std::string& text, const Chip& chip = default_chip()) {
  return cycles_of(text, chip, {.warm = true});
}

TEST(Memory, HitsMissesAndBypass) {
  const std::string read = read_of("gm+0, bytes=11200");  // 88 sectors
  const std::string bypass = read_of("gm+0, bytes=11200, cache=off");
  EXPECT_EQ(cycles_of(read), kHead + kStartUp + 242 + kMiss);
  EXPECT_EQ(warm_cycles(read), kHead + 101 + kHit);
  EXPECT_EQ(warm_cycles(bypass), kHead + 242 + kMiss);
  const std::string barrier = "PipeBarrier MTE2\n";
  EXPECT_EQ(cycles_of(read + barrier + read), cycles_of(read) + 101 + kHit);
  EXPECT_EQ(cycles_of(bypass + barrier + read), cycles_of(read) + 242 + kMiss);
  EXPECT_EQ(time_trace(trace_of(read + read + bypass + read), default_chip()).l2_hit_share, 0.5);
}

TEST(Memory, WhatIsLargerThanTheCacheIsNeverFoundInIt) {
  const Trace trace = trace_of(".for i = 0, 32\n" + read_of("gm+i*65536, bytes=65536") + ".end\n");
  EXPECT_EQ(time_trace(trace, chip_with({"l2.size=2"}), {.warm = true}).l2_hit_share, 1);
  EXPECT_EQ(time_trace(trace, chip_with({"l2.size=1.9"}), {.warm = true}).l2_hit_share, 0);
}

TEST(Memory, WritesReachHbmOnlyWhenTheyAreReplacedOrBypassTheCache) {
  const auto writes = [](const char* cache, const char* size) {
    return cycles_of(
        fmt::format(".for i = 0, 32\nDataCopy gm+i*65536, ub+0, bytes=65536, cache={}\n.end\n",
                    cache),
        chip_with({size, "gm.bandwidth=32", "gm.write_back_cost=2"}));
  };
  EXPECT_EQ(writes("on", "l2.size=2"), kHead + 32 * 586 + kLanding);
  EXPECT_EQ(writes("on", "l2.size=1"), kHead + 16 * 586 + 16 * 4096 + kLanding);
  EXPECT_EQ(writes("off", "l2.size=2"), kHead + 32 * 4096 + kLanding);
}

TEST(Memory, InstructionsBurstsAndMisalignmentHaveTheirPrices) {
  EXPECT_EQ(warm_cycles(".rept 10\n" + read_of("gm+0, bytes=128") + ".end\n"), kHead + 210 + kHit);
  EXPECT_EQ(warm_cycles(read_of("gm+0, bytes=128, bursts=10, src_gap=896")), kHead + 83 + kHit);
  EXPECT_EQ(warm_cycles(read_of("gm+128, bytes=2048, bursts=7")), kHead + 7 * 2048 / 112 + kHit);
  EXPECT_EQ(warm_cycles(read_of("gm+32, bytes=2048, bursts=7")), kHead + 7 * 2560 / 112 + kHit);
}

TEST(Memory, ShortBurstsThatShareALineFetchItOnce) {
  const std::string rows = read_of("gm+0, bytes=34, bursts=64");
  EXPECT_EQ(cycles_of(rows, chip_with({"gm.bandwidth=1"})), kHead + kStartUp + 5 * 512 + kMiss);
}

TEST(Memory, ACoresReadsAndWritesShareItsPort) {
  EXPECT_EQ(
      warm_cycles(read_of("gm+0, bytes=14336") + "DataCopy gm+65536, ub+65536, bytes=14336\n"),
      kHead + 2 * 128 + kLanding);
}

TEST(Memory, ALongWriteKeepsStepWithAReadThatWaitsForHbm) {
  const auto writing = [](int bytes) {
    const std::string text = read_of("gm+0, bytes=65536, cache=off") +
                             fmt::format("DataCopy gm+65536, ub+65536, bytes={}\n", bytes);
    const Timing timing = time_trace(trace_of(text), chip_with({"gm.bandwidth=8"}), {.warm = true});
    return timing.pipes[index_of(Pipe::Mte3)].busy.count();
  };
  EXPECT_EQ(writing(16384), (65536 + 16384) / 112 + kLanding);
  EXPECT_EQ(writing(32768), 16384 / 8 + kLanding);
}

TEST(Memory, CoresTakeTurnsAtOneLineAndLinesWorkSideBySide) {
  const auto stores = [](const char* offset) {
    return cycles_of(fmt::format(".cores 8\nDataCopy gm+{}, ub+0, bytes=32\n", offset));
  };
  EXPECT_EQ(stores("512*CORE"), kHead + 21 + kLanding);
  EXPECT_EQ(stores("32*CORE"), kHead + 7 * 81 + 21 + kLanding);
  EXPECT_EQ(stores("128*CORE"), kHead + 3 * 81 + 21 + kLanding);
  EXPECT_EQ(warm_cycles(".cores 8\n" + read_of("gm+0, bytes=32")), kHead + 7 * 56 + 21 + kHit);
}

TEST(Memory, AWaitingRequestHoldsUpItsOwnSliceOnly) {
  timing::LineTurns turns(32);
  const auto take = [&](std::size_t core, int line) {
    const Bursts word{kLineBytes * line, Bytes{4}, Bytes{4}};
    return turns.take(Cycles{0}, core, word, Cycles{50}).count();
  };
  EXPECT_EQ(take(0, 1), 0);
  EXPECT_EQ(take(1, 32), 0);  // the same slice
  EXPECT_EQ(take(2, 1), 50);
  EXPECT_EQ(take(3, 2), 0);
  EXPECT_EQ(take(4, 32 * 32), 50);
}

// Against a list of pages that looks at one byte at a time.
TEST(Memory, TheCacheHoldsWhatAPlainLruListDoes) {
  struct Page {
    std::int64_t number;
    std::set<std::int64_t> present, dirty;
  };
  constexpr std::size_t kCapacity = 256;
  const Chip chip = chip_with({"l2.size=0.03125"});
  timing::CacheContents cache(chip.figures());
  std::list<Page> pages;
  std::size_t held = 0;
  std::mt19937 random(1);
  const auto below = [&](unsigned limit) { return static_cast<std::int64_t>(random() % limit); };
  for (int step = 0; step < 400; ++step) {
    const Bytes length{1 + below(step % 2 == 0 ? 100 : 5000)};
    const Bursts bursts{Bytes{below(60000)}, length, length + Bytes{below(3) * below(3000)},
                        1 + below(4)};
    const bool writes = below(2) == 0;
    const std::size_t held_before = held;
    for (std::int64_t byte = 0; byte < bursts.bytes().count(); ++byte) {
      const std::int64_t at = bursts[byte / length.count()].begin.count() + byte % length.count();
      auto page = std::ranges::find(pages, at / 4096, &Page::number);
      if (page == pages.end()) page = pages.insert(page, {at / 4096});
      pages.splice(pages.begin(), pages, page);
      held += page->present.insert(at / 128).second ? 1 : 0;
      if (writes) page->dirty.insert(at / 128);
    }
    const timing::CacheContents::Outcome outcome = cache.access(bursts, writes);
    ASSERT_EQ(outcome.absent / kSectorBytes, held - held_before) << step;
    std::size_t dirty = 0;
    for (; held > kCapacity; pages.pop_back()) {
      held -= pages.back().present.size();
      dirty += pages.back().dirty.size();
    }
    ASSERT_EQ(outcome.written_back / kSectorBytes, dirty) << step;
  }
}

TEST(ScalarTime, OnlyAMissOfTheDataCacheWaitsForMemory) {
  const std::string line = ".for i = 0, 16\nGetValue.f32 s0, gm+4*i\n.end\n";
  EXPECT_EQ(cycles_of(line), 16 * 14 + 1 + kMiss);
  EXPECT_EQ(warm_cycles(line), 16 * 14 + 1 + kHit);
  EXPECT_EQ(cycles_of(line, chip_with({"scalar.data_cache=0"})), 16 * 14);
  const std::string twice = ".rept 2\n.for i = 0, 32\nGetValue.f32 s0, gm+64*i\n.end\n.end\n";
  EXPECT_EQ(warm_cycles(twice, chip_with({"scalar.data_cache=2"})), 64 * 14 + 32 * (1 + kHit));
  EXPECT_EQ(warm_cycles(twice, chip_with({"scalar.data_cache=1"})), 64 * (14 + 1 + kHit));
}

TEST(ScalarTime, TheCppBeforeAnOperationRunsOnce) {
  const Chip chip =
      chip_with({"scalar.set_up=1000", "scalar.queue_call=20", "scalar.step=3", "scalar.view=12"});
  Trace trace = trace_of("Abs.f32 ub+256, ub+0\nPipeBarrier ALL\n");
  edit_ops(trace, [](std::size_t index, Op& op) {
    op.lead_in = index == 0 ? ScalarWork{7, 1, 2, 1} : ScalarWork{.steps = 2};
  });
  const Timing timing = time_trace(trace, chip);
  EXPECT_EQ(timing.cycles.count(), 1070 + kHead + 1 + 16);
  EXPECT_EQ(timing.pipes[index_of(Pipe::S)].busy.count(), 1070 + 1 + 3 + 1);
  EXPECT_EQ(timing.sites[static_cast<std::size_t>(trace.cores[0][0].site)].lead_in.count(), 70);
}

Estimate estimate_for(const std::string& text) {
  return estimate_of(time_trace(trace_of(text), default_chip()), default_chip());
}

TEST(Uncertainty, FollowsTheMechanismsThatDecideTheRun) {
  const auto spread = [](const std::string& text) {
    const Estimate estimate = estimate_for(text);
    EXPECT_LT(estimate.low(), estimate.cycles);
    return static_cast<double>((estimate.high() - estimate.cycles).count()) /
           static_cast<double>(estimate.cycles.count());
  };
  const std::string work = ".rept 40\nAbs.f32 ub+65536, ub+0, repeat=255\n.end\n";
  EXPECT_NEAR(spread(work), 0.05, 0.005);
  EXPECT_NEAR(spread(read_of("gm+0, bytes=32") + work), 0.05, 0.005);  // the read is hidden
  EXPECT_NEAR(spread(".rept 40\nAdd.f32 ub+512, ub+0, ub+256\nPipeBarrier V\n.end\n"),
              kBlindTestError, 0.01);
  EXPECT_GT(spread("SyncAll\n"), 0.99);
}

TEST(Uncertainty, WhatTwoRunsShareDoesNotKeepThemFromBeingRanked) {
  const auto chain = [](const char* instruction, int length) {
    return estimate_for(fmt::format(".rept {}\n{}\nPipeBarrier V\n.end\n", length, instruction));
  };
  const char* const add = "Add.f32 ub+512, ub+0, ub+256";
  EXPECT_FALSE(too_close_to_call(chain(add, 100), chain(add, 105)));
  EXPECT_TRUE(too_close_to_call(chain(add, 100), chain(add, 101)));
  EXPECT_TRUE(too_close_to_call(chain(add, 100), chain("Mul.f32 ub+512, ub+0, ub+256", 105)));
  EXPECT_TRUE(too_close_to_call(Estimate{}, Estimate{}));
}

}  // namespace
}  // namespace vusim
