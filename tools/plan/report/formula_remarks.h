// What a reader should know of a formula's plan: how far it was proved, and where it can go wrong.
#pragma once

#include <string>
#include <vector>

#include "tools/plan/search/planner.h"

namespace vusim {

inline constexpr std::string_view kAtomicsRemark =
    "A chip adds atomics in any order, so the last bits of a result can differ from run to run; "
    "--deterministic avoids that.";

std::vector<std::string> formula_remarks(const PlanAnswer& answer);

}  // namespace vusim
