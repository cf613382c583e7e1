// Turns a `.operator` into the `.source` and the `.launch` that its tiling function chooses.
#pragma once

#include "sim/run/options.h"
#include "tools/ascendc/workload/libraries.h"

namespace vusim::abi {

// Rewrites the result's program, adds the workspace to its buffers and notes the tiling. `options`
// are words of `vusim cc`.
[[nodiscard]] Diagnostics resolve_operator(Result& result, const SimOptions& sim,
                                           const Words& options);

// For a process that outlives edits: folders are read again.
void forget_operators();

}  // namespace vusim::abi
