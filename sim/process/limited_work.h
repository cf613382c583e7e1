// Work that may crash or never end, done in a process of its own.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "isa/diagnostics/diagnostic.h"
#include "isa/numbers/units.h"

namespace vusim {

struct WorkLimits {
  std::chrono::seconds processor_time;
  Bytes memory;  // on top of what this process has
};

// Gives the bytes that `work` returns, or a `limit` error that says how it ended instead.
Expected<std::string> run_within(WorkLimits limits, const std::function<std::string()>& work);

}  // namespace vusim
