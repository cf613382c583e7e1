// Several launches in one trace.
#include <gtest/gtest.h>

#include "tests/sim/timing/timing_support.h"

namespace vusim {
namespace {

// The programs one after another, on as many blocks as the widest has.
Trace launches_of(const std::vector<std::string>& programs, std::size_t blocks) {
  Op boundary = make_op(Opcode::SyncAll);
  boundary.set_mode(SyncScope::Launch);
  Trace all;
  all.cores.resize(blocks);
  for (const std::string& program : programs) {
    const Trace launch = trace_of(program);
    for (std::size_t block = 0; block < blocks; ++block) {
      if (&program != &programs.front()) all.cores[block].push_back(boundary);
      if (block >= launch.cores.size()) continue;
      for (const Op& op : launch.cores[block]) all.cores[block].push_back(op);
    }
  }
  return all;
}

TEST(Launches, TheirCyclesAddUp) {
  const std::vector<std::string> programs{
      // Leaves a flag set and a mask written, which the next must not find.
      ".cores 5\nDataCopy ub+0, gm+0x20000+8192*CORE, bytes=8192\nSetFlag MTE2_V, 0\nSetVectorMask "
      "8\n",
      ".cores 1\nAdd.f32 ub+0x20000, ub+0, ub+256\nPipeBarrier ALL\n"
      "DataCopy ub+0, gm+65536, bytes=512\nSetFlag MTE2_V, 0\nWaitFlag MTE2_V, 0\n"
      "Add.f32 ub+0x20000, ub+0, ub+256\n",
      ".cores 2\nAdd.f32 ub+0x20000, ub+0, ub+256, repeat=1+CORE\nSyncAll\n"};
  for (const char* cores : {"cores=48", "cores=2"}) {
    const Chip chip = chip_with({cores});
    std::int64_t sum = 0;
    for (const std::string& program : programs) sum += cycles_of(program, chip);
    const Timing timing = time_trace(launches_of(programs, 5), chip, {.timeline = true});
    EXPECT_EQ(timing.cycles.count(), sum) << cores;
    const auto& first_launch = timing.timeline->ops;
    EXPECT_TRUE(std::ranges::any_of(first_launch, [](const auto& ops) { return ops[0].critical; }));
  }
}

TEST(Launches, ALaterOneFindsWhatAnEarlierOneLeftInTheCache) {
  const std::string store = "DataCopy gm+0, ub+0, bytes=8192\n";
  const std::string load = "DataCopy ub+0, gm+0, bytes=8192\n";
  const Timing timing = time_trace(
      launches_of({store, ".cores 2\n.if CORE == 1\n" + load + ".end\n"}, 3), default_chip());
  EXPECT_EQ(timing.cycles.count(), (7 + 74 + 170) + (7 + 74 + 155));
  EXPECT_DOUBLE_EQ(timing.launch_us, 2 * (0.42 + 0.04));
}

}  // namespace
}  // namespace vusim
