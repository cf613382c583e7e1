// An operation's repeats as data for script/stepper.js.
#pragma once

#include <cstdint>

#include "sim/report/json.h"
#include "sim/run/result.h"

namespace vusim::html {

// At most `most` repeats: the first ones and the last. `values` may be null.
Json repeat_data(const Trace& trace, OpRef ref, const StepValues* values, std::int64_t most);

}  // namespace vusim::html
