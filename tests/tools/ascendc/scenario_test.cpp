// Runs every scenario of the files in kernels/. scenario.inc says how one is written.
#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "tests/tools/ascendc/compiled.h"

namespace vusim {
namespace {

struct ExpectedFinding {
  std::string summary;  // "error range@12"
  std::string phrase;
};

struct Scenario {
  std::string name;
  Words options;
  std::vector<ExpectedFinding> findings;
};

std::string text_after(const std::string& line, const std::string& mark) {
  const std::size_t found = line.find(mark);
  return found == std::string::npos ? "" : line.substr(found + mark.size());
}

std::vector<Scenario> read_scenarios(const std::string& path) {
  std::vector<Scenario> scenarios;
  std::istringstream source(file_content(VUSIM_SOURCE_DIR "/" + path));
  std::vector<ExpectedFinding> announced;
  std::string line;
  for (int number = 1; std::getline(source, line); ++number) {
    if (line.starts_with("SCENARIO(")) {
      const std::string rest = text_after(line, "(");
      Scenario& scenario = scenarios.emplace_back(Scenario{rest.substr(0, rest.find(')'))});
      std::istringstream options(text_after(line, "// with "));
      for (std::string word; options >> word;) scenario.options.push_back(word);
    }
    if (const std::string finding = text_after(line, "// => "); !finding.empty()) {
      announced.push_back({finding.substr(0, finding.find(':')), text_after(finding, ": ")});
      continue;
    }
    for (const ExpectedFinding& finding : std::exchange(announced, {})) {
      scenarios.back().findings.push_back(
          {finding.summary + "@" + std::to_string(number), finding.phrase});
    }
  }
  return scenarios;
}

void expect_findings(const App& app, const Scenario& scenario, bool faulty) {
  Words arguments{"-q",
                  "--kernel",
                  scenario.name,
                  "gm=f32[4096]=iota(1,1)",
                  "small=f32[21]",
                  faulty ? "faulty=1" : "faulty=0"};
  arguments.insert(arguments.end(), scenario.options.begin(), scenario.options.end());
  const AppRun run = app.run(arguments);
  SCOPED_TRACE(scenario.name + (faulty ? ", faulty\n" : "\n") + run.err);
  std::multiset<std::string> expected;
  int status = 0;
  for (const ExpectedFinding& finding :
       faulty ? scenario.findings : std::vector<ExpectedFinding>{}) {
    expected.insert(finding.summary);
    EXPECT_THAT(run.err, ::testing::HasSubstr(finding.phrase));
    if (finding.summary.starts_with("error"))
      status = finding.summary.starts_with("error limit") ? 2 : 1;
  }
  std::multiset<std::string> found;
  for (const nlohmann::json& finding : run.launch().at("diagnostics")) {
    found.insert(finding.at("severity").get<std::string>() + " " +
                 finding.at("code").get<std::string>() + "@" + finding.at("line").dump());
  }
  EXPECT_EQ(found, expected);
  EXPECT_EQ(run.status, status);
}

void run_scenarios(const std::string& file, const Words& flags = {}) {
  Words arguments = flags;
  arguments.push_back(kTestKernels + file);
  const App app(arguments);
  const std::vector<Scenario> scenarios = read_scenarios(kTestKernels + file);
  ASSERT_FALSE(scenarios.empty());
  for (const Scenario& scenario : scenarios) {
    expect_findings(app, scenario, false);
    if (!scenario.findings.empty()) expect_findings(app, scenario, true);
  }
}

TEST(Scenarios, PublishedFaultsAreFoundAndTheirTwinsAreQuiet) { run_scenarios("faults.asc"); }

// A sanitizer would stop these kernels' own faults before the runtime sees them.
TEST(Scenarios, MisuseEndsTheLaunchWithAFinding) {
  run_scenarios("misuse.asc", {"-fno-sanitize=undefined"});
}

TEST(Scenarios, WhatIsSharedWronglyIsFound) { run_scenarios("sharing.asc"); }

TEST(Scenarios, IntegersThatWrapAreFound) {
  if (!kClangCanLoadTheRuntime) GTEST_SKIP() << "the runtime has g++'s sanitizers";
  run_scenarios("integers.asc", {"--check-integers"});
}

TEST(HostMemory, ThatNothingWroteIsFoundWhereItIsUsed) {
  using testing::AllOf;
  using testing::HasSubstr;
  const App app({kTestKernels + std::string("unwritten.asc")});
  for (const char* sound : {"whole", "cleared", "plain", "earlier_launch"}) {
    EXPECT_EQ(app.run({sound}, "-q").err, "") << sound;
  }
  EXPECT_THAT(app.run({"tail"}, "-q").err,
              AllOf(HasSubstr("warning: aclrtMemcpy fetches 32 bytes that nothing wrote, from byte "
                              "224"),
                    HasSubstr("// the fetch")));
  EXPECT_THAT(app.run({"nothing"}, "-q").err, HasSubstr("fetches 256 bytes"));
  EXPECT_THAT(app.run({"never_cleared"}, "-q").err,
              AllOf(HasSubstr("warning: DataCopy reads 64 elements that nothing wrote"),
                    HasSubstr("// the copy")));
  EXPECT_THAT(app.run({"half_cleared"}, "-q").err, HasSubstr("reads 32 elements"));
  EXPECT_EQ(app.run({"tail"}, "-q --allow uninitialised").err, "");
  EXPECT_EQ(app.run({"tail"}, "-q").status, 0);
  EXPECT_EQ(app.run({"tail"}, "-q --werror").status, 1);
}

TEST(Scenarios, EveryFormOfTheInstructionsComputesItsValues) { run_scenarios("forms.asc"); }

TEST(Scenarios, LibraryCallsComputeTheirValuesAndOrderThemselves) { run_scenarios("library.asc"); }

TEST(Scenarios, SortsAndRearrangesData) { run_scenarios("rearranging.asc"); }

TEST(Scenarios, CallsDoWhatTheVendorsDo) { run_scenarios("conformance.asc"); }

TEST(Scenarios, MathsCallsMatchTheHostsFunctions) { run_scenarios("maths.asc"); }

}  // namespace
}  // namespace vusim
