// A Cast that rounds in one direction errs by less than a step, which the rounding bound of a
// longer formula allows. But its errors all have one sign, and add up in whatever comes next.
#pragma once

#include <optional>

#include "isa/diagnostics/diagnostic.h"
#include "sim/expect/reference.h"

namespace vusim {

// A `lossy` warning at such a Cast, if `actual` leans its way.
std::optional<Diagnostic> find_rounding_bias(const Trace& trace, const Expectation& expectation,
                                             const Tensor& actual, const Reference& reference);

}  // namespace vusim
