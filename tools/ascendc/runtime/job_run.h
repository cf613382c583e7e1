// Does a Job: puts the program's buffers in place, and launches its kernels in order.
#pragma once

#include <span>

#include "tools/ascendc/runtime/library.h"
#include "tools/ascendc/runtime/recording.h"

namespace vusim::abi {

// `libraries` are the job's sources, and have all its functions.
// `remains` keeps its memory, for a caller who has something to do before that is given back.
Recorded run_job(const Job& job, std::span<const Library> libraries,
                 std::shared_ptr<void>* remains = nullptr);

}  // namespace vusim::abi
