// Validation of one assembled program: all that `simulate` finds, and also the faults that a
// rounding tolerance would hide, such as one element of a million that is lost or counted twice.
#pragma once

#include "sim/run/simulate.h"

namespace vusim {

// The result is that of the ordinary run, with further `mismatch` findings and with `gaps`.
Result validate(Assembly assembly, const SimOptions& options = {});

// The second half of `validate`, for a result that `simulate` gave under the same options.
void audit_expectations(Result& result, const SimOptions& options,
                        const Executor& executor = trace_executor());

// A proof that costs no run: every `.expect` is a bare sum, maximum or minimum, and each input
// reaches its own output as it should. If not, `validate` tells whether and how the program is
// wrong.
bool routes_are_right(const Program& program);

}  // namespace vusim
