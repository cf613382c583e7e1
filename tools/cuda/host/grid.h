// Runs a CUDA grid on the host, block after block. A block's threads are fibers, which is fast and
// repeatable, or real threads, which ThreadSanitizer can watch. One grid runs at a time.
#pragma once

#include <cstdint>
#include <functional>

#include "tools/cuda/backend.h"

namespace vusim::reference::on_host {

struct GridIndex {
  unsigned x = 0;
};

// CUDA's built-in variables. Outside a kernel the indices are 0.
inline thread_local GridIndex threadIdx;
inline thread_local GridIndex blockIdx;
inline GridIndex blockDim;
inline GridIndex gridDim;

using Kernel = std::function<void()>;

void choose_threads(HostThreads threads);

// `threads` is at most 1024, and whole warps if the kernel shuffles.
void run_grid(unsigned blocks, unsigned threads, const Kernel& kernel);

void wait_for_block();

// The word of the thread `delta` places up in this warp, or the caller's own if there is none.
uint64_t exchange_down(uint64_t word, unsigned delta);

}  // namespace vusim::reference::on_host
