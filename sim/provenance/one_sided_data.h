// Ordinary data, moved to one side of 0 where a declared range permits, so that a 0 which should
// not be there shows. Each function gives nothing if it does not apply to the formula.
#pragma once

#include <optional>

#include "sim/provenance/intent.h"
#include "sim/provenance/subject.h"

namespace vusim::provenance {

// All below 0 for a maximum or above it for a minimum: on other data, a stray 0 never wins.
std::optional<InitialData> one_sided_data(const Subject& subject, const Intent& intent);

// So far below 0, in the inputs whose exponentials are summed, that a stray exp(0) outweighs them.
std::optional<InitialData> faint_exponential_data(const Subject& subject, const Intent& intent);

}  // namespace vusim::provenance
