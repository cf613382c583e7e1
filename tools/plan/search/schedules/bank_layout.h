// Addresses for a formula's scratch at which its vector instructions meet few bank conflicts.
#pragma once

#include "tools/plan/formula/tiled_plan.h"

namespace vusim::plan {

void spread_over_banks(Plan& plan, const Task& task);

}  // namespace vusim::plan
