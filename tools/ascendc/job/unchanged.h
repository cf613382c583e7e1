// An input that a kernel has left as it was need not travel back from the worker.
#pragma once

#include "tools/ascendc/job/job.h"

namespace vusim::abi {

void drop_unchanged(Recorded& recorded, const Job& job);
void restore_unchanged(Recorded& recorded, const Job& job);

}  // namespace vusim::abi
