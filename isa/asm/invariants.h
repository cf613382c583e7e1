// Finds the instructions in loops and macros that read no variable, which are most of them.
#pragma once

#include "isa/asm/syntax_tree.h"

namespace vusim::vasm {

// Sets `InstructionStatement::invariant` and `SyntaxTree::invariant_count`.
void number_invariants(SyntaxTree& tree);

}  // namespace vusim::vasm
