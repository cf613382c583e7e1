// From a statement to an instruction that the replay kernel can execute safely.
#pragma once

#include "tools/cuda/model/instruction.h"
#include "tools/cuda/serve/framing.h"

namespace vusim::reference {

// Throws a Refusal for what is malformed, unknown or undefined on the hardware.
Instruction decode_instruction(Statement& statement, uint32_t cores);

}  // namespace vusim::reference
