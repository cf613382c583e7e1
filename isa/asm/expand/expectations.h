// From an `.expect` statement to its formula, with parameters filled in and shapes checked.
#pragma once

#include "isa/asm/expand/context.h"
#include "isa/asm/formula.h"

namespace vusim::vasm {

Expectation build_expectation(const ExpectStatement& statement, Context& context);

}  // namespace vusim::vasm
