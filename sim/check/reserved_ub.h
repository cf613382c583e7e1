// `reserved-ub`: buffers in the top of the Unified Buffer, which the vendor's Select overwrites.
#pragma once

#include "isa/diagnostics/diagnostic.h"
#include "isa/trace/trace.h"

namespace vusim::checking {

Diagnostics check_reserved_ub(const Trace& trace);

}  // namespace vusim::checking
