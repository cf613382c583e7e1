// Workloads and the points at which to run them: what check, compare and tune are given.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/run/workload.h"
#include "sim/sweep/process_pool.h"
#include "sim/sweep/sweep.h"

namespace vusim {

struct Study {
  std::vector<Workload> workloads;
  Sweep sweep;
  SimOptions sim;
  int jobs = host_cores();
};

// A sweep keeps no Result, so a caller who wants the runs as JSON says how to write one.
using RunWriter = std::function<std::string(const Result&)>;

}  // namespace vusim
