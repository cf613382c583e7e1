// Whether the programs of a comparison compute the same thing. docs/commands.md states the rule.
#pragma once

#include <optional>

#include "sim/run/result.h"

namespace vusim {

// Outputs are paired by name; two programs that have one each are paired whatever its name.
bool have_common_outputs(const Result& a, const Result& b);

// A `mismatch` warning, at `later`'s buffer, for the first pair that is further apart than rounding
// explains. Both must have run without errors.
std::optional<Diagnostic> find_disagreement(const Result& earlier, const Result& later);

}  // namespace vusim
