// From a statement to an instruction that the replay kernel can execute safely.
#pragma once

#include <vector>

#include "tools/cuda/model/instruction.h"
#include "tools/cuda/serve/framing.h"

namespace vusim::reference {

// Throws a Refusal for what is malformed, unknown or undefined on the hardware. An instruction that
// has address lists appends them to `lists`.
Instruction decode_instruction(Statement& statement, uint32_t cores,
                               std::vector<AddressLists>& lists);

}  // namespace vusim::reference
