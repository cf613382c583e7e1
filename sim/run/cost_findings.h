// The findings that need the timing model: what a line wastes, and whether a budget holds.
#pragma once

#include <span>

#include "sim/check/checker.h"
#include "sim/run/result.h"

namespace vusim {

// One warning for each line that loses a noticeable share of the run to bank conflicts.
Diagnostics find_bank_conflicts(const Result& result);
// One warning for each line, with the cycles that removing its barrier saves. A C++ kernel takes
// other paths for other shapes, so there only a barrier with a noticeable price is worth a look.
Diagnostics price_redundant_barriers(const Result& result, std::span<const SiteId> lines);
Code code_of(Waste waste);
// One warning for each line whose transfers lengthen the run noticeably in this way, with the
// cycles that the run would save without it.
Diagnostics price_waste(const Result& result, Waste waste);
Diagnostics check_budget(const Result& result, Cycles budget);

}  // namespace vusim
