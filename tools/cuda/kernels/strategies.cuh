// The classic ways to sum floats on a GPU. Each kernel reads through a `Source`, so that the same
// code runs once with its addresses logged, and otherwise at full speed.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>

#include "tools/cuda/kernels/target.cuh"
#include "tools/cuda/model/strategy.h"

namespace vusim::reference::VUSIM_TARGET {

constexpr unsigned kBlockThreads = 256;
constexpr unsigned kBlockWarps = kBlockThreads / kWarpSize;

struct LoggedLoad {
  const float* data;
  LoadLog* log;

  __device__ float operator()(unsigned index) const {
    if (blockIdx.x == 0 && threadIdx.x < kWarpSize && log->count[threadIdx.x] < kLoggedLoads) {
      log->element[threadIdx.x][log->count[threadIdx.x]++] = index;
    }
    return data[index];
  }
};

using LoggedSource =
    thrust::transform_iterator<LoggedLoad, thrust::counting_iterator<unsigned>, float, float>;

inline LoggedSource logged_source(const SumJob& job) {
  return LoggedSource(thrust::counting_iterator<unsigned>(0), LoggedLoad{job.matrix, job.log});
}

__device__ inline unsigned thread_in_grid() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <typename Source>
__device__ float strided_sum(Source in, unsigned first, unsigned step, unsigned end) {
  float sum = 0;
  for (unsigned i = first; i < end; i += step) sum += in[i];
  return sum;
}

// Neighbouring threads read neighbouring elements, so that a warp's loads coalesce.
template <typename Source>
__device__ float thread_share(Source in, unsigned count) {
  return strided_sum(in, thread_in_grid(), gridDim.x * blockDim.x, count);
}

__device__ inline float warp_sum(float value) {
  for (unsigned delta = kWarpSize / 2; delta > 0; delta /= 2) {
    value += __shfl_down_sync(kWholeWarp, value, delta);
  }
  return value;
}

template <typename Source>
__global__ void one_thread_kernel(Source in, unsigned count, float* total) {
  *total = strided_sum(in, 0, 1, count);
}

template <typename Source>
__global__ void shared_tree_kernel(Source in, unsigned count, float* block_sums) {
  __shared__ float sums[kBlockThreads];
  sums[threadIdx.x] = thread_share(in, count);
  for (unsigned half = kBlockThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sums[0];
}

__device__ inline void store_block_sum(float thread_sum, float* block_sums) {
  __shared__ float warp_sums[kBlockWarps];
  const float own = warp_sum(thread_sum);
  if (threadIdx.x % kWarpSize == 0) warp_sums[threadIdx.x / kWarpSize] = own;
  __syncthreads();
  if (threadIdx.x >= kWarpSize) return;
  const float sum = warp_sum(threadIdx.x < kBlockWarps ? warp_sums[threadIdx.x] : 0.0F);
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

template <typename Source>
__global__ void warp_shuffle_kernel(Source in, unsigned count, float* block_sums) {
  store_block_sum(thread_share(in, count), block_sums);
}

template <typename Source>
__global__ void atomics_kernel(Source in, unsigned count, float* total) {
  atomicAdd(total, thread_share(in, count));
}

// The rows of a matrix, or its columns.
struct Lines {
  unsigned count;
  unsigned length;
  unsigned line_step;
  unsigned element_step;
};

// Neighbouring threads take the same piece of neighbouring lines.
template <typename Source>
__global__ void thread_per_line_kernel(Source in, Lines lines, unsigned piece, float* block_sums) {
  const unsigned line_start = thread_in_grid() % lines.count * lines.line_step;
  const unsigned first = thread_in_grid() / lines.count * piece;
  const unsigned end = first + piece < lines.length ? first + piece : lines.length;
  const float sum = first >= end
                        ? 0.0F
                        : strided_sum(in, line_start + first * lines.element_step,
                                      lines.element_step, line_start + end * lines.element_step);
  store_block_sum(sum, block_sums);
}

inline unsigned blocks_for(unsigned items, unsigned per_block) {
  return (items + per_block - 1) / per_block;
}

// Long lines are cut into pieces. With one thread a line, too few loads are in flight to keep the
// memory busy, and the time shows its latency and not the coalescing.
template <typename Source>
void launch_line_walk(const SumJob& job, Source in, Lines lines) {
  const unsigned most_pieces = std::max(kMaxSumBlocks * kBlockThreads / lines.count, 1U);
  const unsigned piece = std::max(blocks_for(lines.length, most_pieces), unsigned{kLoggedLoads});
  const unsigned blocks = blocks_for(lines.count * blocks_for(lines.length, piece), kBlockThreads);
  const float* const partials = job.partials;
  launch(thread_per_line_kernel<Source>, blocks, kBlockThreads, in, lines, piece, job.partials);
  launch(warp_shuffle_kernel<const float*>, 1, kBlockThreads, partials, blocks, job.total);
}

// Launches any strategy but Library. Those that leave partial sums finish with one block.
template <typename Source>
void launch_strategy(const SumJob& job, Source in) {
  constexpr unsigned kMinElementsPerThread = 16;
  const unsigned count = job.rows * job.columns;
  const unsigned blocks =
      std::min(blocks_for(count, kBlockThreads * kMinElementsPerThread), kMaxSumBlocks);
  const float* const partials = job.partials;
  if (job.strategy == Strategy::OneThread) {
    launch(one_thread_kernel<Source>, 1, 1, in, count, job.total);
  } else if (job.strategy == Strategy::Atomics) {
    launch(atomics_kernel<Source>, blocks, kBlockThreads, in, count, job.total);
  } else if (job.strategy == Strategy::SharedTree) {
    launch(shared_tree_kernel<Source>, blocks, kBlockThreads, in, count, job.partials);
    launch(shared_tree_kernel<const float*>, 1, kBlockThreads, partials, blocks, job.total);
  } else if (job.strategy == Strategy::WarpShuffle) {
    launch(warp_shuffle_kernel<Source>, blocks, kBlockThreads, in, count, job.partials);
    launch(warp_shuffle_kernel<const float*>, 1, kBlockThreads, partials, blocks, job.total);
  } else {
    const Lines lines = job.strategy == Strategy::ThreadPerRow
                            ? Lines{job.rows, job.columns, job.columns, 1}
                            : Lines{job.columns, job.rows, 1, job.columns};
    launch_line_walk(job, in, lines);
  }
}

}  // namespace vusim::reference::VUSIM_TARGET
