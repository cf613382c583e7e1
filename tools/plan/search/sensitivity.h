// Whether the winner owes its place, or its gain, to a figure that nobody has measured.
#pragma once

#include "tools/plan/search/planner.h"

namespace vusim::plan {

// Times the answer's plans again with each assumed parameter that they use at both ends of its
// plausible range.
void add_sensitivities(PlanAnswer& answer);

}  // namespace vusim::plan
