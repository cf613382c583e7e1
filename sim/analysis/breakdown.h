// A run seen from its busiest pipe, and how two runs differ there.
#pragma once

#include <string_view>
#include <vector>

#include "sim/timing/timing.h"

namespace vusim {

// Where a run's cycles go, seen from the pipe that is busy longest. The parts add up to the run.
struct Breakdown {
  Pipe pipe = Pipe::V;
  CycleSplit split;
  Cycles idle;
};

Breakdown breakdown_of(const Timing& timing);

// One cause's share in the gap between two runs.
struct Saving {
  std::string_view cause;  // "working", "idle" or a StallReason's name
  Cycles cycles;           // negative where the faster run spends more
};

// The causes in which the two differ, largest saving first. They add up to the gap.
std::vector<Saving> savings(const Breakdown& faster, const Breakdown& slower);

}  // namespace vusim
