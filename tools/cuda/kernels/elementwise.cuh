// Instructions in which each lane stands alone. All threads read a repeat before any writes it,
// and write it before any reads the next, which is what lets a repeat stride of 0 accumulate.
#pragma once

#include "tools/cuda/kernels/arithmetic.cuh"
#include "tools/cuda/kernels/cast.cuh"
#include "tools/cuda/kernels/lanes.cuh"

namespace vusim::reference::VUSIM_TARGET {

__device__ inline Bits select_lane(const Step& step, Lane lane) {
  const Instruction& in = step.in;
  const bool first =
      in.bits.present
          ? step.load_bit(in.bits.address, in.reuse_bits ? lane.index : step.ordinal(lane))
          : ((step.registers().compare[lane.index / 8] >> (lane.index % 8)) & 1) != 0;
  return first ? step.load_lane(in.src0, lane) : step.load_second(lane);
}

__device__ inline Bits gather_lane(const Step& step, Lane lane) {
  constexpr unsigned kOffsetBytes = sizeof(uint32_t);
  const Instruction& in = step.in;
  const Bits offset = step.load(in.src1.address + kOffsetBytes * step.ordinal(lane), kOffsetBytes);
  return step.load(in.src0.address + in.gather_base + offset, byte_size(in.dst.type));
}

__device__ inline Bits lane_result(const Step& step, Lane lane) {
  const Instruction& in = step.in;
  if (in.operation == Operation::Duplicate) return in.scalar;
  if (in.operation == Operation::Select) return select_lane(step, lane);
  if (in.operation == Operation::Gather) return gather_lane(step, lane);
  const Bits source = step.load_lane(in.src0, lane);
  if (in.operation == Operation::Copy) return source;
  if (in.operation == Operation::Cast) return cast(in, source);
  const bool reads_dst =
      in.operation == Operation::MulAddDst || in.operation == Operation::FusedMulAdd;
  return calculate(in, source, step.load_second(lane),
                   reads_dst ? step.load_lane(in.dst, lane) : 0);
}

// This thread's lanes, from `first` on.
__device__ inline void run_lanes(const Step& step, Lane first) {
  Bits results[kMaxLanesPerThread] = {};
  for (unsigned k = 0; k < step.lanes_per_thread; ++k) {
    const Lane lane = {first.repeat, first.index + k};
    if (step.active(lane)) results[k] = lane_result(step, lane);
  }
  __syncthreads();
  for (unsigned k = 0; k < step.lanes_per_thread; ++k) {
    const Lane lane = {first.repeat, first.index + k};
    if (step.active(lane)) step.store_lane(lane, results[k]);
  }
  __syncthreads();
}

__device__ inline void run_elementwise(const Step& step) {
  const uint32_t repeats = step.masked_repeats();
  const uint64_t lanes = step.counts_each_repeat() ? step.in.mask_lo : step.lanes;
  for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
    for (uint32_t done = 0; done < lanes; done += step.lanes) {
      run_lanes(step, {repeat, done + step.first_lane});
    }
  }
}

}  // namespace vusim::reference::VUSIM_TARGET
