// Runs every program at every point of the sweep, and gathers a Comparison.
#pragma once

#include <vector>

#include "sim/comparison.h"
#include "sim/report/json.h"
#include "tools/cli/runner.h"

namespace vusim {

struct ComparisonRuns {
  Comparison comparison;
  std::vector<Result> results;  // one for each program; a sweep keeps none
  std::vector<Json> json_runs;  // an array for each point, if asked for
};

// A sweep is spread over `settings().jobs` processes, and ends early if a run passes a limit.
Expected<ComparisonRuns> run_comparison(Runner& runner, bool with_json);

}  // namespace vusim
