// From the words of a command line to a formula with its tensors. The assembler reads the formula,
// so it means here what it means in an `.expect`.
#pragma once

#include <string>
#include <vector>

#include "tools/plan/code/request.h"

namespace vusim::plan {

// `equation` is 'y = FORMULA', and each declaration 'NAME=TYPE[SHAPE]' or 'NAME=TYPE[SHAPE]=DATA'.
// `request` has the options; the result has the formula too.
Expected<PlanRequest> read_formula(PlanRequest request, const std::string& equation,
                                   const std::vector<std::string>& declarations);

}  // namespace vusim::plan
