// The terms of a formula in words, for the comments of a kernel.
#pragma once

#include <string>
#include <vector>

#include "tools/plan/code/formula_request.h"

namespace vusim::plan {

// One for each step, as in "sum(x * x)". Long operands are cut to "...".
std::vector<std::string> term_texts(const FormulaRequest& formula);

}  // namespace vusim::plan
