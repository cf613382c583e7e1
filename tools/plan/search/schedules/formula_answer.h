// The answer to a request that has a formula: search, prove, and weigh the assumptions.
#pragma once

#include "tools/plan/search/planner.h"

namespace vusim::plan {

Expected<PlanAnswer> formula_answer(const PlanRequest& request, PlanDetail detail,
                                    const Workers& workers);

}  // namespace vusim::plan
