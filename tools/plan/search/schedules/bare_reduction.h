// A formula that only sums, or only takes a maximum or a minimum, is also a request for the search
// of stages, which knows more ways to reduce than a formula's tiles do.
#pragma once

#include <optional>

#include "tools/plan/formula/tiled_plan.h"
#include "tools/plan/search/planner.h"

namespace vusim::plan {

// Its answer, with the formula's names; nothing for any other formula, or if that has no plan.
std::optional<PlanAnswer> answer_by_stages(const Task& task, PlanDetail detail);

}  // namespace vusim::plan
