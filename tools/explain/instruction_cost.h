// What an instruction costs on a chip, and how well that is known.
#pragma once

#include <vector>

#include "sim/chip/figures.h"
#include "tools/explain/examples.h"
#include "tools/explain/topics.h"

namespace vusim::explain {

// The profile's parameters that the instruction's time in these examples depends on.
ParameterSet parameters_behind(const Instruction& row, const std::vector<Example>& examples);

// The JSON is an object: chip, cases and parameters.
Explanation instruction_cost(const Instruction& row, const std::vector<Example>& examples,
                             const Context& context);

}  // namespace vusim::explain
