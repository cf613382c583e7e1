// Sort32 and MrgSort. A record is 8 bytes: the score at its start, and an index in its upper half.
#pragma once

#include "tools/cuda/kernels/lanes.cuh"

namespace vusim::reference::VUSIM_TARGET {

constexpr unsigned kRecordBytes = 8;

// NaN ranks above everything but NaN; the two zeros tie.
__device__ inline bool outranks(double rival, double held) {
  return std::isnan(rival) ? !std::isnan(held) : rival > held;
}

// Each thread holds one record, and counts those that go before it.
__device__ inline void run_sort32(const Step& step) {
  constexpr unsigned kIndexBytes = sizeof(uint32_t);
  __shared__ double scores[kWarpSize];
  const Instruction& in = step.in;
  const unsigned size = byte_size(in.src0.type);
  for (uint64_t first = 0; first < uint64_t{in.repeat} * kWarpSize; first += kWarpSize) {
    const Bits bits = step.load(in.src0.address + (first + threadIdx.x) * size, size);
    const Bits index =
        step.load(in.src1.address + (first + threadIdx.x) * kIndexBytes, kIndexBytes);
    const double score = to_double(bits, in.src0.type);
    scores[threadIdx.x] = score;
    __syncthreads();
    uint64_t place = first;
    for (unsigned other = 0; other < kWarpSize; ++other) {
      place +=
          other < threadIdx.x ? !outranks(score, scores[other]) : outranks(scores[other], score);
    }
    step.store(in.dst.address + place * kRecordBytes, kRecordBytes, index << 32 | bits, place);
    __syncthreads();
  }
}

struct Merge {
  uint32_t taken[kMergedLists];
  uint32_t records;
  bool stopped;
};

// One thread merges into the staging area, as the lists need not be sorted and so cannot be
// searched. They and dst start `skipped` bytes past their addresses.
__device__ inline Merge merge_repeat(const Step& step, uint64_t skipped) {
  const Instruction& in = step.in;
  const AddressLists& lists = step.lists();
  Merge merge = {};
  while (!merge.stopped) {
    unsigned best = kMergedLists;
    Bits best_record = 0;
    double best_score = 0;
    for (unsigned list = 0; list < kMergedLists; ++list) {
      if (merge.taken[list] == lists.lengths[list]) continue;
      const uint64_t head = lists.src[list] + skipped + uint64_t{merge.taken[list]} * kRecordBytes;
      const Bits record = step.load(head, kRecordBytes);
      const double score = to_double(record & all_ones(in.src0.type), in.src0.type);
      if (best != kMergedLists && !outranks(score, best_score)) continue;
      best = list;
      best_record = record;
      best_score = score;
    }
    const uint64_t offset = uint64_t{merge.records} * kRecordBytes;
    if (best == kMergedLists || !step.inside_ub(in.dst.address + skipped + offset, kRecordBytes))
      break;
    store_bits(step.staging() + offset, kRecordBytes, best_record);
    ++merge.records;
    ++merge.taken[best];
    merge.stopped = in.stop && merge.taken[best] == lists.lengths[best];
  }
  return merge;
}

__device__ inline void run_merge(const Step& step) {
  constexpr unsigned kCountBits = 16;
  __shared__ Merge shared;
  uint64_t length = 0;
  for (const uint32_t records : step.lists().lengths) length += records;
  for (uint32_t repeat = 0; repeat < step.in.repeat; ++repeat) {
    const uint64_t first = repeat * length;
    if (threadIdx.x == 0) {
      shared = merge_repeat(step, first * kRecordBytes);
      Bits counts = 0;
      for (unsigned list = 0; list < kMergedLists; ++list) {
        counts |= Bits{shared.taken[list]} << (kCountBits * list);
      }
      step.registers().merged = counts;
    }
    __syncthreads();
    const Merge merge = shared;
    step.store_staged(step.in.dst.address + first * kRecordBytes, merge.records, kRecordBytes,
                      first);
    __syncthreads();
    if (merge.stopped) return;
  }
}

}  // namespace vusim::reference::VUSIM_TARGET
