// The findings that need the timing model: what a line wastes, and whether a budget holds.
#pragma once

#include <span>

#include "sim/result.h"

namespace vusim {

// One warning for each line that loses a noticeable share of the run to bank conflicts.
Diagnostics find_bank_conflicts(const Result& result);
// One warning for each line, with the cycles that removing its barrier saves.
Diagnostics price_redundant_barriers(const Result& result, std::span<const SiteId> lines);
Diagnostics check_budget(const Result& result, Cycles budget);

}  // namespace vusim
