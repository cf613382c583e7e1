// A run as the data that script/explorer.js draws. Only that script reads it, so it may change.
#pragma once

#include "sim/report/html/figures.h"
#include "sim/report/json.h"

namespace vusim::html {

inline constexpr std::string_view kCppCause = "cpp";

// The run must have a timeline.
Json run_data(const Result& result, RunView view);
// A run of this one operation, without lanes or source.
Json instruction_data(const Result& result, OpRef op);
// {"working": 11, "barrier": 45}, without the causes that have no cycles.
// `cpp` is what S spends on a kernel's own C++, which the pages tell from instructions' work.
Json split_data(const CycleSplit& split, Cycles cpp = {});
// The lines and findings of a program that did not get to the end.
Json stopped_run_data(const Result& result);

}  // namespace vusim::html
