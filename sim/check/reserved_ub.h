// `reserved-ub`: buffers in the top of the Unified Buffer, which the vendor's Select overwrites.
#pragma once

#include "isa/diagnostic.h"
#include "isa/trace.h"

namespace vusim::checking {

Diagnostics check_reserved_ub(const Trace& trace);

}  // namespace vusim::checking
