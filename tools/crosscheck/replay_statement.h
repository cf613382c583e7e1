// An operation as the replay is told of it: operands, strides and mask registers, and none of the
// lane addresses that the simulator derives from them.
#pragma once

#include <string>

#include "isa/trace/trace.h"

namespace vusim::crosscheck {

// Barriers, flags, mask writes and scalar arithmetic are not sent: their effect is on the rest.
bool is_replayed(const Op& op);

// `scalar` is the operation's SCALAR, once any register has supplied it.
std::string replay_statement(const Trace& trace, OpRef ref, ElementBits scalar);

}  // namespace vusim::crosscheck
