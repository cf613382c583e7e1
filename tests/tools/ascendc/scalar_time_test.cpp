// What a kernel's C++ costs the scalar unit.
#include <gtest/gtest.h>

#include "tests/tools/ascendc/compiled.h"

namespace vusim {
namespace {

const std::string kScalarKernels = VUSIM_SOURCE_DIR "/tests/tools/ascendc/kernels/scalar_time.asc";

class ScalarTime : public testing::Test {
 protected:
  std::string program_for(const std::string& launch) {
    return folder_.write("p.vasm", ".source \"" + kScalarKernels +
                                       "\"\n.in x gm f32[640]\n.launch " + launch + "\n");
  }

  static nlohmann::json json_of(Words words) {
    words.emplace_back("--json");
    const ProcessResult result = run_vusim(words, {.environment = {"CXX=" VUSIM_CXX}});
    EXPECT_EQ(result.status, 0) << result.out;
    return nlohmann::json::parse(result.out);
  }

  int scalar_cycles(const std::string& launch, const std::string& setting) {
    return json_of({"run", program_for(launch), "--set", setting})["pipes"]["S"]["busy"];
  }

  TempDir folder_;
};

TEST_F(ScalarTime, GrowsWithTheKernelsOwnLoops) {
  const int hundred = scalar_cycles("spin(x, 100)", "scalar.step=1");
  const int per_round = (scalar_cycles("spin(x, 200)", "scalar.step=1") - hundred) / 100;
  EXPECT_GE(per_round, 1);
  EXPECT_LE(per_round, 3);
  EXPECT_EQ(scalar_cycles("spin(x, 10100)", "scalar.step=1"), hundred + 10000 * per_round);
}

TEST_F(ScalarTime, CountsTheSetUpQueueCallsAndViews) {
  const auto times_paid = [&](const std::string& key) {
    return scalar_cycles("load(x, 10, 0)", key + "=1") -
           scalar_cycles("load(x, 10, 0)", key + "=0");
  };
  EXPECT_EQ(times_paid("scalar.set_up"), 1);
  EXPECT_EQ(times_paid("scalar.queue_call"), 1 + 4 * 10);
  EXPECT_EQ(times_paid("scalar.view"), 10);
}

TEST_F(ScalarTime, ACacheHintReachesTheTransfers) {
  const auto hits = [&](const std::string& launch) {
    return json_of({"run", program_for(launch), "--warm"})["traffic"]["l2_hit_share"];
  };
  EXPECT_EQ(hits("load(x, 10, 0)"), 1);
  EXPECT_EQ(hits("load(x, 10, 1)"), 0);
}

TEST_F(ScalarTime, ATableOfTimingsMayListAKernel) {
  const nlohmann::json run = json_of({"run", program_for("load(x, 10, 0)"), "--warm"});
  const std::string table = folder_.write("board.csv", "id,us,warm\np,1,yes\n");
  EXPECT_EQ(json_of({"accuracy", "--measurements", table})["cases"][0]["modelled"], run["cycles"]);
}

}  // namespace
}  // namespace vusim
