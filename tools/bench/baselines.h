// The ceilings that the simulator is measured against, taken on this machine in this run.
#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>

#include "isa/numbers/units.h"

namespace vusim::bench {

inline constexpr Bytes kStreamBytes{std::int64_t{64} << 20};

// Bytes a second of a memcpy of `kStreamBytes`.
double memcpy_rate();
// Events a second of a SystemC model that does nothing else: four methods, one event each step.
double event_loop_rate();

// A counter that shows `amount` per iteration as a percentage of `baseline` per second.
inline benchmark::Counter percent_of(double baseline, std::int64_t amount) {
  return {100 * static_cast<double>(amount) / baseline,
          benchmark::Counter::kIsIterationInvariantRate};
}

}  // namespace vusim::bench
