// The program around a kernel that works from global memory: double-buffered loads, the stores, and
// the combining of several cores' results.
#pragma once

#include <functional>
#include <optional>

#include "tools/plan/search/partition.h"
#include "tools/plan/search/stages/kernel.h"

namespace vusim::plan {

using KernelFinder = std::function<std::optional<Kernel>(const Problem&)>;

// Nothing if its buffers do not fit.
std::optional<Plan> pipeline_plan(const PlanRequest& request, const Partition& partition,
                                  const KernelFinder& find_kernel);

}  // namespace vusim::plan
