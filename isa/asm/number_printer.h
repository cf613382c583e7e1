// Numbers and scalar expressions as text that assembles to the same bits.
#pragma once

#include <string>

#include "isa/numbers/scalar.h"

namespace vusim::vasm {

// With no more digits than the type needs: f16's nearest to 0.1 prints as 0.1.
std::string print_element(DataType type, ElementBits bits);

std::string print_expression(const ScalarExpression& expression);

}  // namespace vusim::vasm
