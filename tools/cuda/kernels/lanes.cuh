// Masks, addresses and memory, as one thread of the replay sees them during one instruction.
//
// One warp executes a repeat. Each thread owns 8 of its 256 bytes: 4 adjacent lanes of half, or 2
// of float. So 4 threads hold a block, and no two threads share the byte of an i4.
#pragma once

#include "tools/cuda/kernels/target.cuh"
#include "tools/cuda/model/instruction.h"

namespace vusim::reference::VUSIM_TARGET {

constexpr unsigned kMaxLanesPerThread = 4;
constexpr unsigned kBlockBits = kBlockBytes * 8;
constexpr Bits kNibble = 0xF;

struct Lane {
  uint32_t repeat;
  uint32_t index;
};

class Step {
 public:
  __device__ Step(const ReplayJob& job, uint32_t index)
      : in(job.instructions[index]),
        lanes(lanes_per_repeat(in)),
        lanes_per_thread(lanes / kWarpSize),
        first_lane(threadIdx.x * lanes_per_thread),
        job_(job),
        index_(index),
        ub_(job.ub + in.core * kUbBytes) {}

  // Counter mode is different for Copy and GatherMask: their count is per repeat.
  __device__ bool counts_each_repeat() const {
    return in.mask_mode == MaskMode::Counter && in.operation == Operation::Copy;
  }

  __device__ uint32_t masked_repeats() const {
    if (in.mask_mode == MaskMode::Normal || counts_each_repeat()) return in.repeat;
    return static_cast<uint32_t>((in.mask_lo + lanes - 1) / lanes);
  }

  // Counted from the first lane of the first repeat.
  __device__ uint64_t ordinal(Lane lane) const {
    return lane.repeat * (counts_each_repeat() ? in.mask_lo : lanes) + lane.index;
  }

  __device__ bool active(Lane lane) const {
    if (counts_each_repeat()) return lane.index < in.mask_lo;
    if (in.mask_mode == MaskMode::Counter) return ordinal(lane) < in.mask_lo;
    const uint64_t word = lane.index < 64 ? in.mask_lo : in.mask_hi;
    return ((word >> (lane.index % 64)) & 1) != 0;
  }

  // If not, the instruction is reported.
  __device__ bool inside_ub(uint64_t address, uint64_t size) const {
    if (address + size <= kUbBytes) return true;
    atomicMin(&job_.status->first_fault, index_);
    return false;
  }

  __device__ Bits load(uint64_t address, unsigned size) const {
    return inside_ub(address, size) ? load_bits(ub_ + address, size) : 0;
  }

  __device__ bool load_bit(uint64_t address, uint64_t bit) const {
    return ((load(address + bit / 8, 1) >> (bit % 8)) & 1) != 0;
  }

  __device__ void store(uint64_t address, unsigned size, Bits bits, uint64_t lane) const {
    if (!inside_ub(address, size)) return;
    store_bits(ub_ + address, size, bits);
    trace(address, size, bits, lane);
  }

  __device__ Bits load_lane(const Operand& operand, Lane lane) const {
    const Bits bits = load(lane_address(operand, lane), byte_size(operand.type));
    return operand.type == Type::I4 ? (bits >> nibble_shift(lane)) & kNibble : bits;
  }

  // The second source's lane, or the scalar that stands for it.
  __device__ Bits load_second(Lane lane) const {
    return in.src1.present ? load_lane(in.src1, lane) : in.scalar;
  }

  __device__ void store_lane(Lane lane, Bits bits) const {
    const uint64_t address = lane_address(in.dst, lane);
    if (in.dst.type == Type::I4) {
      bits = (load(address, 1) & ~(kNibble << nibble_shift(lane))) | bits << nibble_shift(lane);
    }
    store(address, byte_size(in.dst.type), bits, ordinal(lane));
  }

  // All threads together write the first `count` elements of the staging area.
  __device__ void store_staged(uint64_t address, uint64_t count, unsigned size,
                               uint64_t lane) const {
    for (uint64_t i = threadIdx.x; i < count; i += kWarpSize) {
      store(address + i * size, size, load_bits(staging() + i * size, size), lane + i);
    }
  }

  // For copies and scalar accesses, whose bounds the host has checked.
  __device__ uint8_t* memory(Space space, uint64_t address) const {
    if (space == Space::Ub) return ub_ + address;
    return job_.gm + packed_offset(job_.extents, job_.extent_count, address);
  }

  __device__ void trace(uint64_t address, unsigned size, Bits bits, uint64_t lane) const {
    if (job_.trace_capacity == 0 || index_ < job_.trace_from) return;
    const unsigned long long slot = atomicAdd(&job_.status->traced, 1ULL);
    if (slot < job_.trace_capacity) job_.trace[slot] = {index_, size, lane, address, bits};
  }

  __device__ uint8_t* staging() const { return job_.staging; }
  __device__ const AddressLists& lists() const { return job_.lists[in.lists]; }
  __device__ CoreRegisters& registers() const { return job_.registers[in.core]; }
  // For thread 0 alone.
  __device__ void answer(Bits bits) const { job_.values[index_] = bits; }

  const Instruction in;
  const unsigned lanes;
  const unsigned lanes_per_thread;
  const unsigned first_lane;

 private:
  __device__ static unsigned nibble_shift(Lane lane) { return lane.index % 2 * 4; }

  __device__ static uint64_t lane_address(const Operand& operand, Lane lane) {
    const uint64_t bit = uint64_t{lane.index} * bit_width(operand.type);
    const uint64_t block =
        uint64_t{lane.repeat} * operand.repeat_stride + bit / kBlockBits * operand.block_stride;
    return operand.address + block * kBlockBytes + bit % kBlockBits / 8;
  }

  const ReplayJob& job_;
  const uint32_t index_;
  uint8_t* const ub_;
};

}  // namespace vusim::reference::VUSIM_TARGET
