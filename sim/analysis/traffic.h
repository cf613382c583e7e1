// What a run moves to and from global memory, and how much of the Unified Buffer it needs.
#pragma once

#include "sim/run/result.h"

namespace vusim {

struct Traffic {
  // By copies and scalar accesses of all the cores. A byte that is moved twice counts twice.
  Bytes read;
  Bytes written;
  double gb_per_s = 0;      // of both together, over the run's time
  double l2_hit_share = 0;  // of what the L2 cache was asked to read
  Bytes ub_peak;            // what buffers own or instructions reach, in one core's UB
};

// All zero if the program did not run.
Traffic traffic_of(const Result& result);

}  // namespace vusim
