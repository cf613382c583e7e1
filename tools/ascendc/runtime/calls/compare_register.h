// The vendor's Select passes its bits, their address or its scalar through the compare register.
// vusim's has them as operands, so the register is loaded only if a later call reads it.
#pragma once

#include "tools/ascendc/runtime/calls/call.h"

namespace vusim::abi {

// Called before a vector instruction is issued.
void follow_compare_register(Call& call, const Op& op);

}  // namespace vusim::abi
