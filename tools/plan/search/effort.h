// What planning costs the host, estimated from sizes. The planner budgets with these and not with
// a clock, so every host gives the same answer.
#pragma once

#include "tools/plan/search/proof.h"

namespace vusim::plan {

// About a nanosecond of a modest host.
using Effort = std::int64_t;

// One run of the timing model.
Effort timing_effort(const Plan& plan);
Effort proof_effort(const Plan& plan, const PlanRequest& request, Evidence evidence);

}  // namespace vusim::plan
