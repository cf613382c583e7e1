// Pair, block and whole reductions: a tree over adjacent lanes, rounded at every node. Its lowest
// levels lie inside a thread; the others are warp shuffles at distances 1, 2, 4, 8 and 16. (The
// usual GPU reduction goes 16, 8, 4, 2, 1, which pairs other lanes and so gives other bits.)
#pragma once

#include "tools/cuda/kernels/arithmetic.cuh"
#include "tools/cuda/kernels/lanes.cuh"

namespace vusim::reference::VUSIM_TARGET {

// A node of the tree, sized to travel in one shuffle. Without an active lane below it, it is +0.
struct Node {
  uint32_t bits;
  uint16_t lane;  // Where the maximum or minimum came from.
  uint16_t active;
};

__device__ inline Node shuffle_down(Node node, unsigned delta) {
  return same_bits<Node>(__shfl_down_sync(kWholeWarp, same_bits<unsigned long long>(node), delta));
}

__device__ inline bool wins(const Instruction& in, Node rival, Node held) {
  if (!rival.active || !held.active) return rival.active;
  return displaces(in.operation, to_double(rival.bits, in.src0.type),
                   to_double(held.bits, in.src0.type));
}

__device__ inline Node join(const Instruction& in, Node low, Node high) {
  if (in.operation != Operation::Add) return wins(in, high, low) ? high : low;
  const Type type = in.src0.type;
  const double sum = to_double(low.bits, type) + to_double(high.bits, type);
  return {static_cast<uint32_t>(float_result(sum, type, in.saturate)), 0,
          static_cast<uint16_t>(low.active | high.active)};
}

// Max and min saturate only here, at the root; a sum is left as it is.
__device__ inline Bits root_value(const Instruction& in, Node root) {
  return float_result(to_double(root.bits, in.src0.type), in.src0.type, in.saturate);
}

__device__ inline unsigned lanes_per_result(const Step& step) {
  if (step.in.family == Family::PairReduce) return 2;
  return step.in.family == Family::BlockReduce ? step.lanes / kBlocksPerRepeat : step.lanes;
}

// Leaves each result in the node of its first lane.
__device__ inline void reduce_repeat(const Step& step, uint32_t repeat, Node* nodes) {
  const unsigned owned = step.lanes_per_thread;
  const unsigned span = lanes_per_result(step);
  for (unsigned k = 0; k < owned; ++k) {
    const Lane lane = {repeat, step.first_lane + k};
    const bool active = step.active(lane);
    const Bits bits = active ? step.load_lane(step.in.src0, lane) : 0;
    nodes[k] = {static_cast<uint32_t>(bits), static_cast<uint16_t>(lane.index), active};
  }
  for (unsigned width = 1; width < owned && width < span; width *= 2) {
    for (unsigned k = 0; k < owned; k += 2 * width) {
      nodes[k] = join(step.in, nodes[k], nodes[k + width]);
    }
  }
  for (unsigned delta = 1; delta * owned < span; delta *= 2) {
    const Node high = shuffle_down(nodes[0], delta);
    if (threadIdx.x % (2 * delta) == 0) nodes[0] = join(step.in, nodes[0], high);
  }
}

__device__ inline bool finds_index(const Instruction& in) {
  return in.family == Family::WholeReduce && in.operation != Operation::Add;
}

// The destination's repeat stride counts in units of all that one repeat can write.
__device__ inline void store_result(const Step& step, Lane first, Node root) {
  const Instruction& in = step.in;
  const unsigned size = byte_size(in.src0.type);
  const Order order = finds_index(in) ? in.order : Order::Value;
  unsigned result_bytes = order == Order::Value ? size : 2 * size;
  if (order == Order::Index) result_bytes = sizeof(uint32_t);
  const unsigned span = lanes_per_result(step);
  const uint64_t results_before =
      uint64_t{first.repeat} * in.dst.repeat_stride * (step.lanes / span) + first.index / span;
  const uint64_t address = in.dst.address + results_before * result_bytes;
  const uint64_t lane = step.ordinal(first);
  if (order == Order::Value || order == Order::Index) {
    step.store(address, result_bytes, order == Order::Value ? root_value(in, root) : root.lane,
               lane);
    return;
  }
  step.store(address + (order == Order::ValueIndex ? 0 : size), size, root_value(in, root), lane);
  step.store(address + (order == Order::ValueIndex ? size : 0), size, root.lane, lane);
}

// What a whole reduction carries from repeat to repeat, for the core's registers.
class RunningResult {
 public:
  __device__ void add(const Step& step, uint32_t repeat, Node root) {
    if (finds_index(step.in) && wins(step.in, root, node_))
      index_ = step.ordinal({repeat, root.lane});
    node_ = node_.active ? join(step.in, node_, root) : root;
  }

  __device__ void commit(const Step& step) const {
    if (!node_.active) return;
    if (step.in.accumulate) step.registers().accumulator = node_.bits;
    if (finds_index(step.in)) step.registers().max_min = index_ << 32 | root_value(step.in, node_);
  }

 private:
  Node node_ = {};
  uint64_t index_ = 0;
};

__device__ inline void run_reduction(const Step& step) {
  const uint32_t repeats = step.masked_repeats();
  const unsigned span = lanes_per_result(step);
  RunningResult running;
  for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
    Node nodes[kMaxLanesPerThread] = {};
    reduce_repeat(step, repeat, nodes);
    __syncthreads();
    for (unsigned k = 0; k < step.lanes_per_thread; k += span) {
      const Lane first = {repeat, step.first_lane + k};
      if (first.index % span != 0 || !nodes[k].active) continue;
      if (step.in.family == Family::WholeReduce) running.add(step, repeat, nodes[k]);
      if (!step.in.accumulate) store_result(step, first, nodes[k]);
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) running.commit(step);
}

}  // namespace vusim::reference::VUSIM_TARGET
