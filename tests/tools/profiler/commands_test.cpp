// A board is played by the model itself, with other parameters, so that the truth is known.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/run_process.h"

namespace vusim {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr const char* kChain = R"(.param R = 1
.cores 4
.in x ub f32[4096]
.buf t ub f32[64]
.rept 50
  WholeReduceSum t, x, repeat=R
  PipeBarrier V
.end
)";

constexpr const char* kKernel = R"(#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void sums(uint32_t repeats) {
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 32768);
  const LocalTensor<float> x = buffer.Get<float>();
  Duplicate(x, 1.0f, 4096);
  for (int i = 0; i < 50; ++i) WholeReduceSum(x[4096], x, 64, repeats, 1, 1, 8);
}
)";

class Board : public testing::Test {
 protected:
  ProcessResult vusim(std::vector<std::string> words) const {
    return run_vusim(std::move(words), {.directory = dir_.path(),
                                        .environment = {"XDG_CACHE_HOME=" + dir_.path("cache")}});
  }

  json document(std::vector<std::string> words) const {
    words.emplace_back("--json");
    const ProcessResult result = vusim(std::move(words));
    EXPECT_EQ(result.status, 0) << result.out;
    return json::parse(result.out);
  }

  // As `msprof` would write it of a chip whose WholeReduceSum takes 60 cycles.
  void profile(const std::string& file, const std::string& program, int repeats,
               const std::string& name = "sums") const {
    const json run = document({"run", program, "-D", fmt::format("R={}", repeats), "--set",
                               "latency.whole_reduce_sum_f32=60"});
    const double cycles = run["cycles"];
    const auto ratio = [&](const char* pipe) {
      return run["pipes"][pipe]["busy"].get<double>() / cycles;
    };
    dir_.write(file, fmt::format("Op Name,Block Num,aiv_time(us),aiv_total_cycles,aiv_vec_ratio,"
                                 "aiv_scalar_ratio,aiv_mte2_ratio\n{},4,{},{},{},{},0\n",
                                 name, cycles / 1850, 4 * cycles, ratio("V"), ratio("S")));
  }

  void expect_calibration(const std::string& program) const {
    std::vector<std::string> words{"accuracy", "--fit", "-o", "board.toml"};
    for (const int repeats : {1, 8, 64}) {
      profile(fmt::format("r{}.csv", repeats), program, repeats);
      words.insert(words.end(), {"--profile", fmt::format("{0}=r{1}.csv,R={1}", program, repeats)});
    }
    const json fit = document(words)["fit"];
    EXPECT_GT(fit["before"]["mean_error_percent"], 5);
    EXPECT_LT(fit["after"]["mean_error_percent"], 1);
    EXPECT_EQ(fit["changed"][0]["key"], "latency.whole_reduce_sum_f32");
    EXPECT_NEAR(fit["changed"][0]["after"], 60, 1);

    profile("r20.csv", program, 20);
    const json unseen =
        document({"run", program, "-D", "R=20", "--chip", "board.toml", "--profile", "r20.csv"});
    EXPECT_NEAR(unseen["profile"]["total"]["error_percent"], 0, 1);
  }

  TempDir dir_;
  const std::string chain_ = dir_.write("chain.vasm", kChain);
};

TEST_F(Board, ARunIsSetBesideItsProfilePipeByPipe) {
  profile("p.csv", chain_, 1, "sums\x1b[2J");
  const json run = document({"run", chain_, "--profile", "p.csv"});
  const json& beside = run["profile"];
  const double measured = beside["total"]["measured"];
  EXPECT_EQ(beside["total"]["modelled"], run["cycles"]);
  EXPECT_NEAR(beside["total"]["error_percent"], 100 * (run["cycles"].get<double>() / measured - 1),
              1e-9);
  EXPECT_LT(beside["pipes"]["V"]["error_percent"], -10);
  EXPECT_EQ(beside["pipes"]["V"]["modelled"], run["pipes"]["V"]["busy"]);
  EXPECT_EQ(beside["pipes"]["MTE2"]["measured"], 0);
  EXPECT_TRUE(beside["pipes"]["MTE2"]["error_percent"].is_null());
  EXPECT_TRUE(beside["pipes"]["MTE3"]["measured"].is_null());
  EXPECT_EQ(beside["notes"], json::array());

  const std::string text = vusim({"run", chain_, "--profile", "p.csv", "--chip", "910b3"}).out;
  EXPECT_THAT(text, HasSubstr("V busy"));
  EXPECT_THAT(text, HasSubstr("sums?[2J"));
  EXPECT_THAT(text, HasSubstr("ran at 1850 MHz"));
  EXPECT_EQ(vusim({"run", chain_, "--profile", "missing"}).status, 2);
}

TEST_F(Board, SaysWhenTheProfileIsOfOtherWork) {
  dir_.write("Memory.csv", "block_id,aiv_total_cycles,GM_to_UB_datas(KB)\n0,900,512\n1,900,512\n");
  dir_.write("s.csv", "Op Name,aiv_total_cycles\nk,9\nk,9\nk,9\n");
  dir_.write("wide.csv", "Op Name,Task Duration(us),aiv_total_cycles\nk,2,40000\n");
  const auto notes = [&](const char* file) {
    return document({"run", chain_, "--profile", file})["profile"]["notes"].dump();
  };
  EXPECT_THAT(notes("Memory.csv"), HasSubstr("ran 2 blocks and the program 4"));
  EXPECT_THAT(notes("Memory.csv"), HasSubstr("read 1,048,576 bytes and the program 0"));
  EXPECT_THAT(notes("s.csv"), HasSubstr("--warm"));
  EXPECT_THAT(notes("wide.csv"), HasSubstr("cannot have been spent on 4 cores"));

  const ProcessResult fit = vusim({"accuracy", "--profile", "chain.vasm=Memory.csv", "--fit"});
  EXPECT_EQ(fit.status, 2);
  EXPECT_THAT(fit.err, HasSubstr("ran 2 blocks"));
  EXPECT_EQ(vusim({"accuracy", "--profile", "s.csv"}).status, 2);
  EXPECT_EQ(vusim({"accuracy", "--profile", "chain.vasm=s.csv,R"}).status, 2);
  EXPECT_EQ(vusim({"accuracy", "--profile", "chain.vasm=s.csv,Q=1"}).status, 2);
}

TEST_F(Board, CalibratesTheModelThroughAssembly) { expect_calibration("chain.vasm"); }

TEST_F(Board, CalibratesTheModelThroughAKernel) {
  dir_.write("sums.asc", kKernel);
  dir_.write("sums.vasm", ".param R = 1\n.source \"sums.asc\"\n.cores 4\n.launch sums(R)\n");
  expect_calibration("sums.vasm");
  EXPECT_EQ(vusim({"accuracy", "--profile", "sums.vasm=r8.csv", "--no-source"}).status, 2);
}

}  // namespace
}  // namespace vusim
