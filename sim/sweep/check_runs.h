// Checks every workload at every point of a sweep, on the host's cores.
#pragma once

#include <cstdint>

#include "sim/sweep/study.h"
#include "sim/sweep/sweep_check.h"

namespace vusim {

enum class CheckDepth : std::uint8_t {
  Run,  // only what `vusim run` finds
  Validate,
};

// With `write_run`, failures come with their runs.
Expected<SweepCheck> check_sweep(const Study& study, CheckDepth depth = CheckDepth::Validate,
                                 const RunWriter& write_run = {}, Progress progress = {});

}  // namespace vusim
