// `vusim plan`, run as a user or a script would run it.
#include <gmock/gmock.h>

#include "tests/support/run_process.h"
#include "tests/support/temp_dir.h"

namespace vusim {
namespace {

using Words = std::vector<std::string>;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

ProcessResult run_plan(Words words) {
  words.insert(words.begin(), "plan");
  return run_vusim(words);
}

TEST(PlanCommand, WritesAProgramThatRunsInTheCyclesItReports) {
  const TempDir folder;
  const std::string file = folder.path("sum.vasm");
  const ProcessResult planned = run_plan({"sum", "f32", "256", "-o", file, "--json"});
  EXPECT_THAT(planned.out,
              AllOf(StartsWith(R"({"format": 1, "ok": true)"),
                    HasSubstr(R"("candidates": [{"name": "Block + Whole", "cycles": 74,)")));
  const ProcessResult run = run_vusim({"run", file, "--werror", "--json"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_THAT(run.out, HasSubstr(R"("cycles": 74,)"));
  EXPECT_EQ(run_plan({"sum", "f32", "256", "--emit", "vasm"}).out, file_content(file));
}

TEST(PlanCommand, PassesEachOptionOn) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"max", "f16", "4x100", "--axis", "0", "--pitch", "128", "--emit", "vasm"},
       ".in  x ub f16[4, 100] pitch=128 @ 0x0\n.out z ub f16[100]"},
      {{"sum", "f32", "100", "--axis", "0", "--emit", "vasm"}, ".expect z = sum(x)\n"},
      {{"sum", "f16", "100", "--accumulate", "f32", "--emit", "vasm"}, ".out z ub f32[1]"},
      {{"min", "f32", "6x9000", "--from", "gm", "--cores", "6", "--emit", "vasm"}, ".cores 6"},
      {{"max", "f32", "1000", "--scratch", "0", "--in-place"}, "in place"},
      {{"sum", "f32", "64", "--emit", "ascendc"}, "WholeReduceSum<float, false>(z, x,"},
      {{"sum", "f32", "64", "--emit", "ascendc", "--api", "new"}, "ReduceRepeat<ReduceType::SUM"},
      {{"sum", "f32", "1000", "--scratch", "0", "--emit", "ascendc"},
       "ReduceSum<float, false>(z, x, z, 1);"},
      {{"sum", "f32", "64", "--set", "rate.whole_reduce=8"}, "43 cycles"},
      {{"sum", "f32", "32:64:32,256"}, "32 to 64  Whole"},
      {{"sum", "f32", "2:3x8", "--json"}, R"("dispatch": [{"from": "2x8", "to": "3x8")"},
  };
  for (const auto& next : cases) {
    const ProcessResult run = run_plan(next.first);
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_THAT(run.out, HasSubstr(next.second));
  }
}

TEST(PlanCommand, RefusesWhatItCannotUnderstand) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"mean", "f32", "64"}, "use sum, max or min"},
      {{"sum", "double", "64"}, "use f16 or f32"},
      {{"sum", "f32", "4x"}, "'4x' is not a shape"},
      {{"sum", "f32", "2x3x4"}, "is not a shape"},
      {{"sum", "f32", "0x10x2"}, "is not a shape"},
      {{"sum", "f32", "1.5"}, "is not a shape"},
      {{"sum", "f32", "64:1"}, "is not a shape"},
      {{"sum", "f32", "1:100000000"}, "use a larger step"},
      {{"sum", "f32", "64:128:64", "--emit", "vasm"}, "one shape at a time"},
      {{"sum", "f32", "64,60000"}, "at the shape 60000"},
      {{"sum", "f16", "64", "--accumulate", "f16"}, "f32"},
  };
  for (const auto& next : cases) {
    const ProcessResult run = run_plan(next.first);
    EXPECT_EQ(run.status, 2) << next.second;
    EXPECT_THAT(run.err, HasSubstr(next.second));
    EXPECT_EQ(run.out, "");
  }
}

}  // namespace
}  // namespace vusim
