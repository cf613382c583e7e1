// The one entry point of every tool: values first, then hazards and time.
#pragma once

#include "sim/check/checker.h"
#include "sim/run/options.h"

namespace vusim {

// An assembly with errors gives a result that has only those.
Result simulate(Assembly assembly, const SimOptions& options = {});

// For a front end that computed the values itself as it issued: checks and times its trace.
// `assembly.diagnostics` holds what it found on the way.
Result analyse(Assembly assembly, const SimOptions& options);

// Adds diagnostics found after the run, under the same waivers and `warnings_as_errors`.
void add_diagnostics(Result& result, Diagnostics found, const SimOptions& options);

}  // namespace vusim
