// The values of a run: its inputs, its execution and its `.expect`s.
#pragma once

#include "isa/machine/machine.h"
#include "sim/run/options.h"
#include "sim/run/result.h"

namespace vusim {

// Each buffer's contents at the start: from `options.inputs`, or else generated.
Expected<InitialData> initial_data(const Program& program, const SimOptions& options);

// The machine may refer to `data`, which must outlive it.
void load_buffers(Machine& machine, const Trace& trace, const InitialData& data);

// `reference` names what the buffer was compared with.
Diagnostic describe_mismatch(const Trace& trace, const Expectation& expectation,
                             const Agreement& agreement, std::string_view reference);

// Runs `result.program` on `result.inputs` and fills in its buffers, checks and steps. Gives what
// the values show to be wrong.
Diagnostics execute(Result& result, const SimOptions& options);

}  // namespace vusim
