// The search for a formula's schedule. Each candidate is first timed on one core that has its share
// of the memory's bandwidth; the best of those then run on all cores, where they can collide.
#pragma once

#include <vector>

#include "tools/plan/formula/tiled_plan.h"

namespace vusim::plan {

struct ScheduledPlan {
  Schedule schedule;
  Plan plan;  // with its cycles at the largest sizes
};

// The fastest first, and one of each name; none if nothing fits. About `instructions` are timed.
std::vector<ScheduledPlan> search_schedules(const Task& task, std::int64_t instructions);

// Sets the plan's cycles. If it has more than `most` instructions, they are extrapolated from the
// rate that its run has reached by then. False if the hardware could not run it.
bool measure(Plan& plan, const PlanRequest& request, const Variables& sizes, std::int64_t most);

}  // namespace vusim::plan
