// The one entry point of every tool: values first, then hazards and time.
#pragma once

#include "sim/check/checker.h"
#include "sim/run/executor.h"

namespace vusim {

// An assembly with errors gives a result that has only those.
Result simulate(Assembly assembly, const SimOptions& options = {},
                const Executor& executor = trace_executor());

// Only checks and times the trace, without computing its values.
Result analyse(Assembly assembly, const SimOptions& options);

// Adds diagnostics found after the run, under the same waivers and `warnings_as_errors`.
void add_diagnostics(Result& result, Diagnostics found, const SimOptions& options);

}  // namespace vusim
