// What to say when no plan fits.
#pragma once

#include "tools/plan/code/request.h"

namespace vusim::plan {

// An error whose fix names options that have been tried, and do give a plan.
Diagnostic explain_misfit(const PlanRequest& request);

}  // namespace vusim::plan
