// The program that computes a formula under a schedule. Each core runs
//
//   for each group of its team:
//     for each reduction that waits for the one before, and then for the output:
//       for each chunk of its part:  load, compute, and accumulate or store
//       finish the results, and combine those of the team's parts
//
// Sizes may be variables, so the same program serves a range of them.
#pragma once

#include <optional>

#include "tools/plan/code/code.h"
#include "tools/plan/code/request.h"
#include "tools/plan/formula/graph.h"
#include "tools/plan/formula/schedule.h"

namespace vusim::plan {

// What a formula's plans have in common.
struct Task {
  explicit Task(PlanRequest asked);

  [[nodiscard]] const FormulaRequest& formula() const { return request.formula.value(); }

  PlanRequest request;
  Frame frame;
  Graph graph;
  Graph one_row_graph;
};

// Nothing if the schedule does not suit the task, or its buffers do not fit. The plan is for at
// least `launched` cores, of which some may then be idle.
std::optional<Plan> tiled_plan(const Task& task, const Schedule& schedule, int launched = 1);

}  // namespace vusim::plan
