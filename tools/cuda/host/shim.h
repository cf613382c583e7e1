// Enough of CUDA for a C++ compiler to run this folder's kernels: one-dimensional grids, shared
// memory, __syncthreads, full-warp shuffles and atomics. gpu/launch.cuh is its counterpart.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <atomic>
#include <optional>

#include "tools/cuda/backend.h"
#include "tools/cuda/host/grid.h"

#undef __global__
#undef __device__
#undef __shared__
#define __global__
#define __device__
// Blocks run one after another, so one copy serves them all.
#define __shared__ static

namespace vusim::reference::on_host {

// NOLINTBEGIN(readability-identifier-naming): these are CUDA's names.
inline void __syncthreads() { wait_for_block(); }

template <typename T>
T __shfl_down_sync(unsigned /*whole_warp*/, T value, unsigned delta) {
  uint64_t word = 0;
  memcpy(&word, &value, sizeof(T));
  word = exchange_down(word, delta);
  memcpy(&value, &word, sizeof(T));
  return value;
}

template <typename T>
T atomicAdd(T* target, T value) {
  return std::atomic_ref<T>(*target).fetch_add(value, std::memory_order_relaxed);
}

inline unsigned atomicMin(unsigned* target, unsigned value) {
  const std::atomic_ref<unsigned> shared(*target);
  unsigned old = shared.load(std::memory_order_relaxed);
  while (value < old && !shared.compare_exchange_weak(old, value, std::memory_order_relaxed)) {
  }
  return old;
}
// NOLINTEND(readability-identifier-naming)

template <typename... Args>
void launch(void (*kernel)(Args...), unsigned blocks, unsigned threads, Args... args) {
  run_grid(blocks, threads, [&] { kernel(args...); });
}

// The time of an emulation says nothing about a GPU, so none is taken.
template <typename Launches>
std::optional<double> time_launches(const Launches& launches) {
  launches();
  return std::nullopt;
}

// CUB has no host back end; Thrust, which wraps it on a GPU, has.
template <typename Source>
std::optional<double> library_sum(Backend& /*backend*/, Source in, unsigned count, float* total) {
  *total = thrust::reduce(thrust::device, in, in + count, 0.0F);
  return std::nullopt;
}

}  // namespace vusim::reference::on_host
