// `vusim check`, as a user or a CI job would run it.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/run_process.h"

namespace vusim {
namespace {

// Loses its tail unless N is a multiple of 8.
constexpr std::string_view kTaillessSum = R"(.param N = 64
.require N >= 8 && N <= 4096
.in  x   ub f32[N]
.buf tmp ub f32[64]
.out z   ub f32[1]
.expect z = sum(x)
SetMaskCount
SetVectorMask N / 8 * 8
WholeReduceSum tmp, x
PipeBarrier V
SetVectorMask ceil_div(N / 8, 8)
WholeReduceSum z, tmp
SetMaskNorm
ResetMask
)";

class CheckCommand : public testing::Test {
 protected:
  ProcessResult check(std::vector<std::string> words) const {
    words.insert(words.begin(), "check");
    return run_vusim(words, {.directory = folder.path()});
  }

  nlohmann::json check_json(std::vector<std::string> words, int status) const {
    words.emplace_back("--json");
    const ProcessResult run = check(words);
    EXPECT_EQ(run.status, status) << run.out;
    EXPECT_EQ(run.err, "");
    nlohmann::json document = nlohmann::json::parse(run.out);
    EXPECT_EQ(document.at("ok"), status == 0);
    return document;
  }

  TempDir folder;
  std::string sum = folder.write("sum.vasm", kTaillessSum);
};

TEST_F(CheckCommand, CountsShapesAndPutsTheSmallestFailureFirst) {
  const nlohmann::json report = check_json({sum, "-D", "N=100,64,1:17"}, 1);
  EXPECT_EQ(report.at("checked"), 12);
  EXPECT_EQ(report.at("skipped"), 7);
  ASSERT_EQ(report.at("failures").size(), 9U);
  const nlohmann::json& first = report.at("failures").front();
  EXPECT_EQ(first.at("params").at("N"), 9);
  EXPECT_EQ(first.at("diagnostics").at(0).at("message"), "x[8] never reaches z");
  EXPECT_EQ(first.at("diagnostics").at(0).at("line"), 6);
  EXPECT_EQ(report.at("failures").back().at("params").at("N"), 100);
  EXPECT_EQ(check_json({sum, "-D", "N=100,64,1:17", "--jobs", "1"}, 1), report);

  const ProcessResult text = check({sum, "-D", "N=100,64,1:17"});
  EXPECT_THAT(text.out, testing::HasSubstr("FAILED at 9 of 12 shapes, 7 skipped"));
  EXPECT_THAT(text.out, testing::HasSubstr("smallest failing shape: N=9\n"));
  EXPECT_THAT(text.err, testing::HasSubstr("x[8] never reaches z [mismatch]"));
}

TEST_F(CheckCommand, SaysHowManyFailuresItLeavesOut) {
  const nlohmann::json report = check_json({sum, "-D", "N=8:1207"}, 1);
  EXPECT_EQ(report.at("failed"), 1050);
  EXPECT_EQ(report.at("failures").size(), 1000U);
  EXPECT_EQ(report.at("failures_omitted"), 50);
}

TEST_F(CheckCommand, PassesOnlyIfSomethingWasChecked) {
  EXPECT_EQ(check_json({sum, "-D", "N=8:512:8"}, 0).at("failures").size(), 0U);
  const nlohmann::json skipped = check_json({sum, "-D", "N=1:7"}, 2);
  EXPECT_EQ(skipped.at("skipped"), 7);
  EXPECT_EQ(skipped.at("diagnostics").at(0).at("code"), "require");
  EXPECT_EQ(check_json({sum, "-D", "N=8:64:8", "--max-instructions", "3"}, 2).at("complete"),
            false);
}

TEST_F(CheckCommand, HoldsEveryShapeToTheBudget) {
  const int most = check_json({sum, "-D", "N=8,4096"}, 0).at("programs").at(0).at("max_cycles");
  check_json({sum, "-D", "N=8,4096", "--max-cycles", std::to_string(most)}, 0);
  const nlohmann::json report =
      check_json({sum, "-D", "N=8,4096", "--max-cycles", std::to_string(most - 1)}, 1);
  ASSERT_EQ(report.at("failures").size(), 1U);
  EXPECT_EQ(report.at("failures").at(0).at("diagnostics").at(0).at("code"), "budget");
}

TEST_F(CheckCommand, FixAddsWhatIsMissingAndNothingElse) {
  const std::string_view barrier = "PipeBarrier V\n";
  std::string racy(kTaillessSum);
  folder.write("racy.vasm", racy.erase(racy.find(barrier), barrier.size()));
  const nlohmann::json report = check_json({"racy.vasm", "--fix", "-o", "fixed.vasm"}, 0);
  ASSERT_EQ(report.at("fix").at("added").size(), 1U);
  EXPECT_EQ(report.at("fix").at("added").at(0).at("line"), 11);
  EXPECT_EQ(file_content(folder.path("fixed.vasm")),
            racy.insert(racy.find("WholeReduceSum z"), barrier));

  const ProcessResult partly = check({"racy.vasm", "-D", "N=9", "--fix", "-o", "racy.vasm"});
  EXPECT_EQ(partly.status, 1);
  EXPECT_THAT(partly.out, testing::HasSubstr("1 error could not be fixed"));
  EXPECT_EQ(file_content(folder.path("racy.vasm")), racy);
}

TEST_F(CheckCommand, FixRefusesWhatItCannotDo) {
  check_json({sum, "--fix"}, 2);
  check_json({sum, "-o", "out.vasm"}, 2);
  check_json({sum, sum, "--fix", "-o", "out.vasm"}, 2);
  check_json({sum, "-D", "N=1", "--fix", "-o", "out.vasm"}, 2);
  check_json({sum, "--fix", "-o", "missing/out.vasm"}, 2);
  EXPECT_FALSE(std::filesystem::exists(folder.path("out.vasm")));
}

}  // namespace
}  // namespace vusim
