// Whether the winner owes its place to a figure that nobody has measured.
#pragma once

#include "tools/plan/search/planner.h"

namespace vusim::plan {

// Times the candidates again with each assumed parameter that they use halved, doubled and at 1.
std::vector<Sensitivity> find_sensitivities(const std::vector<ProvedPlan>& candidates,
                                            const Chip& chip);

}  // namespace vusim::plan
