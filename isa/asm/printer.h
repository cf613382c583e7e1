// From operations back to `.vasm` text that assembles to the same operations.
#pragma once

#include <string>

#include "isa/trace/trace.h"

namespace vusim {

// One statement, with buffer names where it has them and without keys at their defaults.
std::string print_op(const Op& op, const Trace& trace);

// A whole program: declarations, then every core's operations, unrolled.
std::string print_trace(const Trace& trace);

}  // namespace vusim
