// Runs the sweep of `vusim check` on the host's cores.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/sweep_check.h"
#include "tools/cli/runner.h"

namespace vusim {

enum class CheckDepth : std::uint8_t {
  Run,  // only what `vusim run` finds
  Validate,
  ValidateWithJson,  // failures come with their runs as JSON
};

// `sources` take the place of the runner's own.
Expected<SweepCheck> check_sweep(Runner& runner, const std::vector<Source>& sources,
                                 CheckDepth depth);

}  // namespace vusim
