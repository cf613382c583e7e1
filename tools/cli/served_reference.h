// Holds a run to functions of the library's caller, as an `.expect` holds it to a formula.
#pragma once

#include <map>
#include <set>
#include <string>

#include "sim/run/options.h"
#include "vusim/request.h"

namespace vusim {

// By buffer; the empty name stands for the only output.
using References = std::map<std::string, api::Reference>;

// Those in global memory.
std::set<BufferId> written_buffers(const Trace& trace);

// Gives an error for each that has no buffer. The buffers of the others must then be written whole.
Diagnostics prepare_references(Program& program, const References& references);
// Asks the caller for the values, and adds the checks and their findings.
void check_references(Result& result, const SimOptions& options, const References& references);

}  // namespace vusim
