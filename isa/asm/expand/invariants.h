// Finds the instructions in loops and macros in which at most addresses vary, which are most of
// them.
#pragma once

#include "isa/asm/parse/syntax_tree.h"

namespace vusim::vasm {

// Sets `InstructionStatement::invariant` and `moving`, and `SyntaxTree::invariant_count`.
void number_invariants(SyntaxTree& tree);

}  // namespace vusim::vasm
