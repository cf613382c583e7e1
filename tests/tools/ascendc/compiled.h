// Compiles a test's Ascend C with `vusim cc`, and runs it as a user would.
#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include <algorithm>
#include "tests/support/run_process.h"

namespace vusim {

using Words = std::vector<std::string>;

inline constexpr const char* kTestKernels = "tests/tools/ascendc/kernels/";

inline ProcessResult run_cc(Words arguments) {
  const bool needs_clang = std::ranges::count(arguments, "--check-integers") > 0;
  arguments.insert(arguments.begin(), "cc");
  return run_vusim(arguments, {.environment = {needs_clang ? "CXX=" : "CXX=" VUSIM_CXX}});
}

struct AppRun : ProcessResult {
  nlohmann::json report;

  [[nodiscard]] const nlohmann::json& launch(std::size_t index = 0) const {
    return report.at("launches").at(index);
  }
};

class App {
 public:
  explicit App(Words arguments) {
    arguments.insert(arguments.end(), {"-o", folder.path("app")});
    const ProcessResult compiled = run_cc(arguments);
    EXPECT_EQ(compiled.status, 0);
    EXPECT_EQ(compiled.err, "");
  }

  // It runs in `folder`, away from its sources.
  [[nodiscard]] AppRun run(Words arguments = {}, const std::string& options = "") const {
    arguments.insert(arguments.begin(), folder.path("app"));
    folder.write("report.json", "null");
    const ProcessResult result = run_process(
        arguments, {.directory = folder.path(),
                    .environment = {"VUSIM_OPTIONS=--json-file report.json " + options}});
    return {result, nlohmann::json::parse(file_content(folder.path("report.json")))};
  }

  TempDir folder;
};

}  // namespace vusim
