// A run for the terminal, and its per-line table as CSV. Diagnostics are printed apart.
#pragma once

#include <string>

#include "sim/report/table.h"
#include "sim/run/result.h"

namespace vusim {

// Empty if the program did not run.
std::string run_text_report(const Result& result, const Style& style = {});
std::string run_csv(const Result& result);

// The parts that a run's page shows too.
std::string doubt_text(const Result& result);
std::string traffic_sentence(const Result& result);
std::string regions_title(const Result& result);
Table regions_table(const Result& result);

}  // namespace vusim
