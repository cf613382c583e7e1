#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <vusim/commands.h>

#include <numeric>
#include <stdexcept>
#include <thread>

namespace vusim::api {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<double> sum_of_x(const Case& run) {
  const std::vector<float> x = run.inputs.at("x").as<float>();
  return {std::accumulate(x.begin(), x.end(), 0.0)};
}

TEST(Commands, RunTakesAndGivesTypedArrays) {
  const std::vector<float> x{1, 2, 4};
  const RunAnswer sum = run("sum256/block_whole", {.params = {{"N", "3"}}, .inputs = {{"x", x}}});
  ASSERT_TRUE(sum.ok) << sum.report;
  EXPECT_THAT(sum.outputs.at("z").as<float>(), ElementsAre(7));
  EXPECT_THAT(sum.report, HasSubstr(std::to_string(sum.cycles) + " cycles"));
  EXPECT_THROW(std::ignore = sum.outputs.at("z").as<std::int32_t>(), std::invalid_argument);
}

TEST(Commands, AnArrayOfAnotherTypeIsRefused) {
  const std::vector<std::int32_t> x(256);
  const RunAnswer sum = run("sum256/block_whole", {.inputs = {{"x", x}}});
  EXPECT_EQ(sum.status, 2);
  EXPECT_EQ(sum.diagnostics.at(0).message, "x is f32[256], but its array is i32[256]");
}

TEST(Commands, ALaunchWritesItsSpansButNoneThatIsConst) {
  const std::vector<float> x(1000, 0.5F);
  std::vector<float> z{1};
  Request request{.buffers = {{"x", x}, {"z", z}},
                  .arguments = {{"tiling", "{length=1000, tile=256}"}},
                  .options = {"--cores", "2"}};
  const RunAnswer sum = launch("ascendc/tiled_sum.asc", "tiled_sum", request);
  ASSERT_TRUE(sum.ok) << sum.report;
  EXPECT_THAT(z, ElementsAre(501));
  EXPECT_FALSE(sum.outputs.contains("x"));

  request.buffers["z"] = std::as_const(z);
  EXPECT_THAT(launch("ascendc/tiled_sum.asc", "tiled_sum", request).report,
              HasSubstr("the kernel writes z, which is const"));
  request.buffers = {{"x", Span(z.data(), {1})}, {"z", z}};
  request.arguments["tiling"] = "{length=1, tile=256}";
  EXPECT_TRUE(launch("ascendc/tiled_sum.asc", "tiled_sum", request).ok);
  EXPECT_THAT(z, ElementsAre(1002));
}

TEST(Commands, CheckNamesTheSmallestShapeThatAReferenceRefuses) {
  const Reference wrong_from_seven{[](const Case& run) {
    return std::stoi(run.params.at("N")) < 7 ? sum_of_x(run) : std::vector<double>{1e9};
  }};
  const CheckAnswer answer = check({"sum/chain"}, {.params = {{"N", "1:20"}},
                                                   .references = {{"z", wrong_from_seven}},
                                                   .options = {"--jobs", "2"}});
  EXPECT_EQ(answer.status, 1) << answer.report;
  EXPECT_EQ(answer.checked, 20);
  EXPECT_EQ(answer.failed, 14);
  EXPECT_EQ(answer.failures.at(0).params.at("N"), "7");
  EXPECT_EQ(answer.failures.at(0).diagnostics.at(0).code, "mismatch");
}

TEST(Commands, WhatAReferenceThrowsEndsOnlyThatCall) {
  const Reference throwing{[](const Case&) -> std::vector<double> { throw std::range_error(""); }};
  EXPECT_THROW(run("sum/chain", {.references = {{"", throwing}}}), std::range_error);
  const Reference too_long{[](const Case&) { return std::vector<double>(2); }};
  EXPECT_THAT(run("sum/chain", {.references = {{"", too_long}}}).report,
              HasSubstr("gave 2 values"));
}

TEST(Commands, CompareTuneAndPlan) {
  const CompareAnswer ranked = compare({"sum256"});
  EXPECT_THAT(ranked.points.at(0).ranking.at(0).program, HasSubstr("block_whole"));
  const TuneAnswer tuned = tune("sum/double_buffer", {{"TILE", "64,4096"}});
  EXPECT_EQ(tuned.points.at(0).best.at("TILE"), "4096") << tuned.report;
  const PlanAnswer planned = plan({"sum", "f32", "256"});
  ASSERT_TRUE(planned.ok) << planned.report;
  EXPECT_EQ(run("planned", {.texts = {{"planned", planned.source}}}).cycles, planned.cycles);
}

TEST(Commands, ThreadsGetTheirOwnAnswers) {
  std::vector<float> sums(3);
  {
    std::vector<std::jthread> threads;
    for (std::size_t index = 0; index < sums.size(); ++index) {
      threads.emplace_back([&sums, index] {
        const std::vector<float> x(256, static_cast<float>(index));
        sums[index] = run("sum256/block_whole", {.inputs = {{"x", x}}}).outputs["z"].as<float>()[0];
      });
    }
  }
  EXPECT_THAT(sums, ElementsAre(0, 256, 512));
}

TEST(Commands, AServerThatDoesNotAnswerIsAFinding) {
  EXPECT_THAT(run("sum/chain", {.executable = "/no/such/vusim"}).diagnostics.at(0).message,
              HasSubstr("/no/such/vusim cannot be started"));
  EXPECT_THAT(run("sum/chain", {.executable = "/bin/false"}).report,
              HasSubstr("ended without an answer"));
}

}  // namespace
}  // namespace vusim::api
