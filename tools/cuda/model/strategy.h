// One way to sum a matrix of floats, as a job for a back end. Pointers are into its memory.
#pragma once

#include <cstdint>

namespace vusim::reference {

constexpr unsigned kWarpSize = 32;
constexpr unsigned kMaxSumBlocks = 1024;
constexpr unsigned kLoggedLoads = 64;

enum class Strategy : uint8_t {
  OneThread,
  SharedTree,
  WarpShuffle,
  Atomics,
  Library,
  ThreadPerRow,
  ThreadPerColumn,
};

// Which elements the first warp of a launch loaded, thread by thread, in order.
struct LoadLog {
  uint32_t count[kWarpSize];
  uint32_t element[kWarpSize][kLoggedLoads];
};

struct SumJob {
  Strategy strategy;
  const float* matrix;
  unsigned rows;
  unsigned columns;
  float* partials;  // Room for the largest of kMaxSumBlocks, rows and columns.
  float* total;     // Zero at the start.
  LoadLog* log;     // Null, or zeroed and to be filled.
};

}  // namespace vusim::reference
