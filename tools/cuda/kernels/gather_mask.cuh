// GatherMask: a stream compaction. Each thread takes a run of a repeat's lanes, and the counts of
// the threads before it tell it where the lanes that it keeps belong.
#pragma once

#include "tools/cuda/kernels/lanes.cuh"

namespace vusim::reference::VUSIM_TARGET {

__device__ inline bool keeps(const Step& step, Lane lane) {
  const Instruction& in = step.in;
  if (in.bits.present) {
    const uint64_t block = uint64_t{lane.repeat} * in.bits.repeat_stride;
    return step.load_bit(in.bits.address + block * kBlockBytes, lane.index);
  }
  // Patterns 1 and 2 keep one lane of every two, 3 to 6 one of every four, and 7 all.
  if (in.pattern <= 2) return lane.index % 2 + 1 == in.pattern;
  return in.pattern == 7 || lane.index % 4 + 3 == in.pattern;
}

// Appends to the `kept` elements that dst already holds, and returns how many it added.
__device__ inline uint32_t compact_repeat(const Step& step, uint32_t repeat, uint64_t kept) {
  __shared__ uint32_t counts[kWarpSize];
  const Instruction& in = step.in;
  const unsigned size = byte_size(in.dst.type);
  const uint32_t lanes = step.counts_each_repeat() ? static_cast<uint32_t>(in.mask_lo) : step.lanes;
  const uint32_t begin = lanes * threadIdx.x / kWarpSize;
  const uint32_t end = lanes * (threadIdx.x + 1) / kWarpSize;
  counts[threadIdx.x] = 0;
  for (uint32_t i = begin; i < end; ++i) counts[threadIdx.x] += keeps(step, {repeat, i});
  __syncthreads();

  uint64_t place = 0;
  uint32_t total = 0;
  for (unsigned thread = 0; thread < kWarpSize; ++thread) {
    if (thread == threadIdx.x) place = total;
    total += counts[thread];
  }
  const uint64_t address = in.dst.address + kept * size;
  // What does not fit the UB would not fit the staging area either.
  if (total != 0 && !step.inside_ub(address, uint64_t{total} * size)) total = 0;
  for (uint32_t i = begin; i < end && place < total; ++i) {
    if (!keeps(step, {repeat, i})) continue;
    store_bits(step.staging() + place++ * size, size, step.load_lane(in.src0, {repeat, i}));
  }
  __syncthreads();
  step.store_staged(address, total, size, kept);
  __syncthreads();
  return total;
}

__device__ inline void run_gather_mask(const Step& step) {
  uint64_t kept = 0;
  for (uint32_t repeat = 0; repeat < step.in.repeat; ++repeat) {
    kept += compact_repeat(step, repeat, kept);
  }
  if (threadIdx.x == 0) step.registers().kept = kept;
}

}  // namespace vusim::reference::VUSIM_TARGET
