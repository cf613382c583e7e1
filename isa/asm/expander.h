// Runs a parsed program's directives, once for each core, and issues its instructions.
#pragma once

#include <cstdint>

#include "isa/asm/assembler.h"

namespace vusim::vasm {

Assembly expand(const SyntaxTree& tree, const Params& overrides, std::int64_t max_instructions);

}  // namespace vusim::vasm
