// Numbers that become elements, a SCALAR or DATA, and the `lossy` warning when that changes them.
#pragma once

#include "isa/asm/expand/context.h"

namespace vusim::vasm {

// Rounding a float is no loss; overflow, underflow to zero and a dropped fraction are.
void warn_if_lossy(Context& context, DataType type, Number number, NodeId node);

// Also warns of a truncating integer division, such as `1/N`, where `type` is a float.
Value evaluate_element(Context& context, DataType type, NodeId node);

}  // namespace vusim::vasm
