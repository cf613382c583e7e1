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

// The buffers whose final values a run keeps.
std::vector<BufferId> wanted_buffers(const Program& program, const SimOptions& options);

// What each `.expect` asks for.
std::vector<Reference> references_of(const Result& result);

// Fills in `result.checks`, and gives a finding for each that fails.
Diagnostics check_expectations(Result& result, std::span<const Reference> references);

// A buffer's final contents when the trace's operations run on other data. `watch` is called before
// each of them.
Expected<Tensor> replay(Trace& trace, const InitialData& data, BufferId output,
                        Arithmetic arithmetic,
                        const std::function<void(const Machine&, OpRef)>& watch = {});

}  // namespace vusim
