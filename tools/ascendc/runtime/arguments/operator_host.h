// Loads an operator's host code, and runs its tiling function.
#pragma once

#include "tools/ascendc/job/operator_call.h"

namespace vusim::abi {

// A shape that the tiling function refuses is a `require`, with what it logged.
Expected<TilingAnswer> run_tiling(const TilingRequest& request);

}  // namespace vusim::abi
