// Instructions that move elements and take no mask: Brcb, Gatherb, transposes and burst copies.
#pragma once

#include "tools/cuda/kernels/arithmetic.cuh"
#include "tools/cuda/kernels/lanes.cuh"

namespace vusim::reference::VUSIM_TARGET {

__device__ inline void run_brcb(const Step& step) {
  const unsigned size = byte_size(step.in.dst.type);
  const unsigned block = threadIdx.x / (kWarpSize / kBlocksPerRepeat);
  for (uint32_t repeat = 0; repeat < step.in.repeat; ++repeat) {
    const uint64_t element = uint64_t{repeat} * kBlocksPerRepeat + block;
    const Bits bits = step.load(step.in.src0.address + element * size, size);
    __syncthreads();
    for (unsigned k = 0; k < step.lanes_per_thread; ++k) {
      step.store_lane({repeat, step.first_lane + k}, bits);
    }
    __syncthreads();
  }
}

__device__ inline void run_gatherb(const Step& step) {
  constexpr unsigned kOffsetBytes = sizeof(uint32_t);
  const Instruction& in = step.in;
  const unsigned size = byte_size(in.dst.type);
  const unsigned block = step.first_lane * size / kBlockBytes;
  for (uint32_t repeat = 0; repeat < in.repeat; ++repeat) {
    const uint64_t entry = uint64_t{repeat} * kBlocksPerRepeat + block;
    const Bits offset = step.load(in.src1.address + entry * kOffsetBytes, kOffsetBytes);
    Bits elements[kMaxLanesPerThread] = {};
    for (unsigned k = 0; k < step.lanes_per_thread; ++k) {
      const unsigned within = (step.first_lane + k) * size % kBlockBytes;
      elements[k] = step.load(in.src0.address + offset + within, size);
    }
    __syncthreads();
    for (unsigned k = 0; k < step.lanes_per_thread; ++k) {
      step.store_lane({repeat, step.first_lane + k}, elements[k]);
    }
    __syncthreads();
  }
}

__device__ inline void run_transpose(const Step& step) {
  constexpr unsigned kSide = 16;
  constexpr unsigned kSize = sizeof(uint16_t);
  __shared__ uint16_t tile[kSide][kSide];
  for (uint64_t i = threadIdx.x; i / kSide < kSide; i += kWarpSize) {
    const Bits bits = step.load(step.in.src0.address + i * kSize, kSize);
    tile[i / kSide][i % kSide] = static_cast<uint16_t>(bits);
  }
  __syncthreads();
  for (uint64_t i = threadIdx.x; i / kSide < kSide; i += kWarpSize) {
    step.store(step.in.dst.address + i * kSize, kSize, tile[i % kSide][i / kSide], i);
  }
}

// Where one side of a TransDataTo5HD lies in a repeat, relative to its listed addresses.
__device__ inline uint64_t listed_offset(const Instruction& in, HighHalf side, uint32_t repeat) {
  const Operand& operand = side == HighHalf::Src ? in.src0 : in.dst;
  const bool high = byte_size(operand.type) == 1 && (in.high == side || in.high == HighHalf::Both);
  // A lone repeat starts one stride in.
  const uint64_t strides = in.repeat == 1 ? 1 : repeat;
  return strides * operand.repeat_stride * kBlockBytes + (high ? kBlockBytes / 2 : 0);
}

// The 16 source blocks are the rows of a matrix, whose columns fill the destination blocks in turn.
// Bytes use half a block on each side.
__device__ inline void run_trans_data(const Step& step) {
  __shared__ uint32_t by_column[kListedBlocks * kListedBlocks];
  const Instruction& in = step.in;
  const unsigned size = byte_size(in.dst.type);
  const unsigned per_block = size == 1 ? kBlockBytes / 2 : kBlockBytes / size;
  for (uint32_t repeat = 0; repeat < in.repeat; ++repeat) {
    const uint64_t from = listed_offset(in, HighHalf::Src, repeat);
    const uint64_t to = listed_offset(in, HighHalf::Dst, repeat);
    for (unsigned i = threadIdx.x; i < kListedBlocks * per_block; i += kWarpSize) {
      const uint64_t row = step.lists().src[i % kListedBlocks] + from;
      by_column[i] = static_cast<uint32_t>(step.load(row + i / kListedBlocks * size, size));
    }
    __syncthreads();
    // One block at a time, as two may share an address.
    for (unsigned block = 0; block < kListedBlocks; ++block) {
      if (threadIdx.x < per_block) {
        const unsigned i = block * per_block + threadIdx.x;
        step.store(step.lists().dst[block] + to + threadIdx.x * size, size, by_column[i],
                   uint64_t{repeat} * kListedBlocks * per_block + i);
      }
      __syncthreads();
    }
  }
}

// What goes at byte `offset` of a burst that is laid out as left pad, data, right pad and filler.
__device__ inline Bits burst_element(const Transfer& transfer, const uint8_t* source,
                                     uint64_t offset, unsigned size) {
  const uint64_t left = uint64_t{transfer.left} * size;
  if (offset >= left && offset - left < transfer.bytes) {
    return load_bits(source + (offset - left), size);
  }
  return transfer.left == 0 && transfer.right == 0 ? load_bits(source, size) : transfer.pad;
}

// Sets a burst aside, because its destination may overlap it.
__device__ inline const uint8_t* stage_burst(const Step& step, const uint8_t* source) {
  __syncthreads();
  for (uint32_t i = threadIdx.x; i < step.in.transfer.bytes; i += kWarpSize) {
    step.staging()[i] = source[i];
  }
  __syncthreads();
  return step.staging();
}

__device__ inline void run_data_copy(const Step& step) {
  const Instruction& in = step.in;
  const Bursts from = source_bursts(in);
  const Bursts to = destination_bursts(in);
  const unsigned size = byte_size(in.dst.type);
  const uint64_t elements = to.length / size;
  for (uint64_t burst = 0; burst < in.transfer.bursts; ++burst) {
    const uint64_t address = to.address + burst * to.pitch;
    uint8_t* const target = step.memory(in.dst.space, address);
    const uint8_t* source = step.memory(in.src0.space, from.address + burst * from.pitch);
    if (in.src0.space == in.dst.space) source = stage_burst(step, source);
    for (uint64_t i = threadIdx.x; i < elements; i += kWarpSize) {
      const uint64_t offset = i * size;
      Bits bits = burst_element(in.transfer, source, offset, size);
      if (in.operation != Operation::Copy)
        bits = calculate(in, load_bits(target + offset, size), bits);
      store_bits(target + offset, size, bits);
      step.trace(address + offset, size, bits, burst * elements + i);
    }
  }
}

}  // namespace vusim::reference::VUSIM_TARGET
