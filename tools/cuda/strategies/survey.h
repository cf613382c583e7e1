// Runs every way to sum one matrix of floats, and records its result, its loads and its time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/cuda/backend.h"

namespace vusim::reference {

constexpr uint64_t kMaxSurveyElements = uint64_t{1} << 28;

struct SurveyOptions {
  unsigned rows = 0;
  unsigned columns = 0;
  unsigned runs = 0;
  uint64_t seed = 0;
};

// A transaction is a 32-byte sector that one load instruction of a warp touches.
struct Traffic {
  double transactions_per_load = 0;
  double useful_share = 0;  // The bytes asked for, over the bytes in those sectors.
};

struct StrategyResult {
  std::string name;
  std::string description;
  float result = 0;  // Of the first run.
  double relative_error = 0;
  size_t distinct_results = 0;
  Traffic traffic;
  // Only on a GPU. The time is the median of the runs.
  std::optional<double> seconds;
  std::optional<double> bytes_per_second;
  std::optional<double> share_of_peak;
};

struct Survey {
  BackendInfo backend;
  SurveyOptions options;
  double exact = 0;
  std::vector<StrategyResult> strategies;
};

Survey run_survey(Backend& backend, const SurveyOptions& options);

}  // namespace vusim::reference
