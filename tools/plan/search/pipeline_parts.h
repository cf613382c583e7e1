// What a pipeline is built from: its buffers, and the kernels that work on them.
#pragma once

#include "tools/plan/search/pipeline.h"

namespace vusim::plan {

struct PipelineParts {
  Layout tile;
  std::int64_t slots = 1;  // tiles in the Unified Buffer at once
  Buffer x;
  Buffer z;
  Buffer tiles;
  Buffer result;                    // one panel's
  std::optional<Buffer> running;    // where tiles accumulate
  std::optional<Buffer> periodic;   // what flat tiles leave: one period, then the same as rows
  std::optional<Buffer> workspace;  // in gm: every core's results, then every core's period
  // From one core's results there to the next's: whole lines, or the cores would take turns.
  std::int64_t results_pitch = 0;
  std::optional<Buffer> gathered;  // one group's part of the workspace
  std::vector<Kernel> kernels;  // for a tile or `running`; then any for `periodic` and `gathered`

  [[nodiscard]] std::vector<Buffer> buffers() const;
};

std::optional<PipelineParts> pipeline_parts(const PlanRequest& request, const Partition& partition,
                                            const KernelFinder& find_kernel);

// The name and the steps of the plan.
void describe_pipeline(Plan& plan, const Partition& partition, const PipelineParts& parts);

}  // namespace vusim::plan
