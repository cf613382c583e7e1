// What the layout of the UB and the queues need of each other.
#pragma once

#include <string>

#include "tools/ascendc/runtime/calls/call.h"

namespace vusim::abi {

// The name that the calling line gives to the buffer that it makes.
std::string name_at(Call& call, const std::string& fallback);
// The pool's next `bytes`, rounded up to whole blocks.
Local take_memory(Call& call, std::int32_t pool, const std::string& name, std::int64_t bytes);
// Waits for the flags of the pool's freed buffers.
void rest_queues(Call& call, std::int32_t pool);
// The same; but its queues cannot be used afterwards.
void retire_queues(Call& call, std::int32_t pool);
// Before `op` is issued: decides whether the reallocated buffers that it touches lose their data.
void settle_discards(Call& call, const Op& op);

}  // namespace vusim::abi
