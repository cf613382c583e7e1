// The ways to reduce on a GPU, as `vusim-cuda strategies` reports them, for the lessons that set
// them beside this chip's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/report/html/html.h"

namespace vusim::learn {

struct CudaStrategy {
  std::string name;
  std::string description;
  double relative_error = 0;
  double transactions = 0;  // 32-byte sectors for each load of a warp
  double useful_share = 0;
  std::optional<double> time_us;  // only on a GPU
};

struct CudaSurvey {
  std::string missing;  // why there is none; empty if there is
  bool on_gpu = false;
  std::string device;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<CudaStrategy> strategies;
};

// `program` is looked up on the PATH unless it has a slash.
CudaSurvey survey_cuda(const std::string& program);

// The named strategies and where they ran, or why they are not there.
Html cuda_table(const CudaSurvey& survey, const std::vector<std::string>& names);

}  // namespace vusim::learn
