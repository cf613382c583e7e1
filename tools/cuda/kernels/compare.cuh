// Compares, into memory or into the core's compare register, and the moves of that register.
#pragma once

#include "tools/cuda/kernels/arithmetic.cuh"
#include "tools/cuda/kernels/lanes.cuh"

namespace vusim::reference::VUSIM_TARGET {

// Neighbouring threads merge their bits until the first of them holds a whole byte.
__device__ inline uint8_t compare_lanes(const Step& step, uint32_t repeat) {
  const Instruction& in = step.in;
  unsigned byte = 0;
  for (unsigned k = 0; k < step.lanes_per_thread; ++k) {
    const Lane lane = {repeat, step.first_lane + k};
    if (in.family == Family::CompareToRegister && !step.active(lane)) continue;
    const double a = to_double(step.load_lane(in.src0, lane), in.src0.type);
    const double b = to_double(step.load_second(lane), in.src0.type);
    if (holds(in.comparison, a, b)) byte |= 1U << (lane.index % 8);
  }
  for (unsigned delta = 1; delta * step.lanes_per_thread < 8; delta *= 2) {
    byte |= __shfl_down_sync(kWholeWarp, byte, delta);
  }
  return static_cast<uint8_t>(byte);
}

__device__ inline void run_compare(const Step& step) {
  for (uint32_t repeat = 0; repeat < step.in.repeat; ++repeat) {
    const uint8_t byte = compare_lanes(step, repeat);
    __syncthreads();
    const uint64_t bit = step.ordinal({repeat, step.first_lane});
    if (bit % 8 == 0) step.store(step.in.dst.address + bit / 8, 1, byte, bit);
    __syncthreads();
  }
}

__device__ inline void run_compare_to_register(const Step& step) {
  const Instruction& in = step.in;
  const bool high_lanes = in.mask_mode == MaskMode::Normal && step.lanes > 64 && in.mask_hi != 0;
  if (in.mask_lo == 0 && !high_lanes) return;
  uint8_t* const bytes = step.registers().compare;
  const uint32_t repeats = step.masked_repeats();
  for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
    const uint8_t byte = compare_lanes(step, repeat);
    if (step.first_lane % 8 == 0) bytes[step.first_lane / 8] = byte;
    if (threadIdx.x >= step.lanes / 8 && threadIdx.x < kCompareBytes) bytes[threadIdx.x] = 0;
  }
}

// GetCmpMask and SetCmpMask, with a thread for each element.
__device__ inline void move_compare_register(const Step& step) {
  const Instruction& in = step.in;
  const unsigned size = byte_size(in.dst.type);
  const unsigned offset = threadIdx.x * size;
  if (offset >= kCompareBytes) return;
  uint8_t* const element = step.registers().compare + offset;
  if (in.family == Family::GetCmpMask) {
    step.store(in.dst.address + offset, size, load_bits(element, size), threadIdx.x);
  } else {
    store_bits(element, size, step.load(in.src0.address + offset, size));
  }
}

}  // namespace vusim::reference::VUSIM_TARGET
