// Tells which pipes of which cores can never go on.
#pragma once

#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "isa/trace/trace.h"

namespace vusim {

// `blocked` holds the operation at the head of each such pipe, and is not empty. The launch has
// `blocks` cores.
Diagnostic describe_deadlock(const Trace& trace, std::vector<OpRef> blocked, CoreIndex blocks);

}  // namespace vusim
