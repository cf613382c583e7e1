#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <vusim/vusim.h>

#include <thread>

namespace vusim::api {
namespace {

Program block_whole() {
  return Program::from_file(VUSIM_SOURCE_DIR "/programs/sum256/block_whole.vasm");
}

TEST(Api, RunsAProgramOnTheCallersData) {
  const api::Run run =
      block_whole().simulate({.params = {{"N", "3"}}, .inputs = {{"x", {1, 2, 4}}}});
  ASSERT_TRUE(run.ok) << run.report;
  EXPECT_THAT(run.buffers.at("z"), testing::ElementsAre(7));
  EXPECT_EQ(std::ssize(run.lines), run.instructions);
  EXPECT_THAT(run.json, testing::HasSubstr("\"cycles\": " + std::to_string(run.cycles)));
}

TEST(Api, ReportsFaultsAsDiagnostics) {
  const std::pair<api::Run, std::string> cases[] = {
      {Program::from_text("Frobnicate").simulate(), "syntax"},
      {Program::from_file("/no/such/file.vasm").simulate(), "input"},
      {block_whole().simulate({.params = {{"M", "3"}}}), "input"},
      {block_whole().simulate({.params = {{"N", "three"}}}), "input"},
      {block_whole().simulate({.params = {{"N", "9999"}}}), "require"},
      {block_whole().simulate({.inputs = {{"x", {1}}}}), "input"},
      {block_whole().simulate({.inputs = {{"y", {1}}}}), "input"},
      {block_whole().simulate({.chip = "999"}), "input"},
  };
  for (const auto& [run, code] : cases) {
    EXPECT_FALSE(run.ok);
    EXPECT_EQ(run.diagnostics.at(0).code, code) << run.report;
  }
}

TEST(Api, MayBeCalledFromSeveralThreads) {
  const Program program = block_whole();
  const std::string expected = program.simulate().json;
  const auto repeat = [&] {
    for (int i = 0; i < 100; ++i) ASSERT_EQ(program.simulate().json, expected);
  };
  const std::jthread other(repeat);
  repeat();
}

}  // namespace
}  // namespace vusim::api
