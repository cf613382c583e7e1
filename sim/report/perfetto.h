// A run's timeline in the Chrome trace format, which ui.perfetto.dev opens. A core is a process and
// a pipe is a thread. Perfetto counts whole nanoseconds, which are longer than a cycle, so one
// microsecond of the trace stands for one cycle.
#pragma once

#include <string>

#include "sim/run/result.h"

namespace vusim {

// The run must have a timeline. One too long for Perfetto to open is a `limit` error.
Expected<std::string> perfetto_trace(const Result& result);

}  // namespace vusim
