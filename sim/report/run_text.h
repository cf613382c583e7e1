// A run for the terminal, and its per-line table as CSV. Diagnostics are printed apart.
#pragma once

#include <string>

#include "sim/report/text.h"
#include "sim/run/result.h"

namespace vusim {

// Empty if the program did not run.
std::string run_text_report(const Result& result, const Style& style = {});
std::string run_csv(const Result& result);

}  // namespace vusim
