// Fits a chip profile to a suite's timings, and says how far those can be trusted to have done so.
#pragma once

#include "tools/accuracy/accuracy.h"
#include "tools/accuracy/suite.h"

namespace vusim {

// The profile is fitted to every row that is judged by its cycles. The held-out error comes from
// further fits, each without some of the programs.
Expected<ChipFit> fit_chip(Suite& suite, const Chip& start);

}  // namespace vusim
