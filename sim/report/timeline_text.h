// A run's timeline for the terminal: a row for each pipe, then one for each of the first
// instructions.
//
//   V                     iiiimm##bbbbbbbbbbbbmm####bbbbbbbbbbbbbb
//   12 BlockReduceSum  *  .iiimm##------------
#pragma once

#include <string>

#include "sim/report/text.h"
#include "sim/run/result.h"

namespace vusim {

// Empty if the run has no timeline.
std::string timeline_text(const Result& result, const Style& style = {});

}  // namespace vusim
