// The replay kernel: one warp interprets a whole program, instruction by instruction.
#pragma once

#include "tools/cuda/kernels/compare.cuh"
#include "tools/cuda/kernels/elementwise.cuh"
#include "tools/cuda/kernels/gather_mask.cuh"
#include "tools/cuda/kernels/move.cuh"
#include "tools/cuda/kernels/reduce.cuh"
#include "tools/cuda/kernels/sort.cuh"

namespace vusim::reference::VUSIM_TARGET {

__device__ inline Bits register_value(const CoreRegisters& registers, Family family) {
  if (family == Family::GetAccVal) return registers.accumulator;
  if (family == Family::GetMaxMin) return registers.max_min;
  return family == Family::GetRsvdCnt ? registers.kept : registers.merged;
}

__device__ inline void run_scalar(const Step& step) {
  const Instruction& in = step.in;
  const unsigned size = byte_size(in.dst.type);
  if (in.family == Family::SetValue) {
    store_bits(step.memory(in.dst.space, in.dst.address), size, in.scalar);
    step.trace(in.dst.address, size, in.scalar, 0);
  } else if (in.family == Family::GetValue) {
    step.answer(load_bits(step.memory(in.src0.space, in.src0.address), size));
  } else {
    step.answer(register_value(step.registers(), in.family));
  }
}

__device__ inline void run_instruction(const Step& step) {
  switch (step.in.family) {
    case Family::Elementwise:
      return run_elementwise(step);
    case Family::PairReduce:
    case Family::BlockReduce:
    case Family::WholeReduce:
      return run_reduction(step);
    case Family::Compare:
      return run_compare(step);
    case Family::CompareToRegister:
      return run_compare_to_register(step);
    case Family::GetCmpMask:
    case Family::SetCmpMask:
      return move_compare_register(step);
    case Family::Brcb:
      return run_brcb(step);
    case Family::Gatherb:
      return run_gatherb(step);
    case Family::GatherMask:
      return run_gather_mask(step);
    case Family::Transpose:
      return run_transpose(step);
    case Family::TransData:
      return run_trans_data(step);
    case Family::Sort32:
      return run_sort32(step);
    case Family::MrgSort:
      return run_merge(step);
    case Family::DataCopy:
    case Family::DataCopyPad:
      return run_data_copy(step);
    case Family::SetValue:
    case Family::GetValue:
    case Family::GetAccVal:
    case Family::GetMaxMin:
    case Family::GetRsvdCnt:
    case Family::GetMrgSortResult:
      if (threadIdx.x == 0) run_scalar(step);
  }
}

static __global__ void replay_kernel(ReplayJob job) {
  for (uint32_t index = 0; index < job.instruction_count; ++index) {
    run_instruction(Step(job, index));
    __syncthreads();
  }
}

}  // namespace vusim::reference::VUSIM_TARGET
