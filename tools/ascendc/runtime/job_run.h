// Does a Job: puts the program's buffers in place, and launches its kernels in order.
#pragma once

#include <span>

#include "tools/ascendc/runtime/library.h"
#include "tools/ascendc/runtime/recording.h"

namespace vusim::abi {

// `libraries` are the job's sources, and have all its functions.
Recorded run_job(const Job& job, std::span<const Library> libraries);

}  // namespace vusim::abi
