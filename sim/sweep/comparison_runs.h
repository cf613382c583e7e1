// Runs every program at every point of the sweep, and gathers a Comparison.
#pragma once

#include <vector>

#include "sim/sweep/comparison.h"
#include "sim/sweep/study.h"

namespace vusim {

struct ComparisonRuns {
  Comparison comparison;
  std::vector<Result> results;                         // one for each program; a sweep keeps none
  std::vector<std::vector<std::string>> written_runs;  // by point, without the skipped ones
};

// A sweep is spread over `study.jobs` processes, and ends early if a run passes a limit.
Expected<ComparisonRuns> run_comparison(const Study& study, const RunWriter& write_run = {},
                                        Progress progress = {});

}  // namespace vusim
