// ReduceSum, ReduceMax and ReduceMin of one vector, as the sequences that an Atlas A2 runs.
#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "tools/ascendc/runtime/calls/steps.h"

namespace vusim::abi {
namespace {

constexpr std::int64_t kPair = 2;  // a value and its index
constexpr std::uint64_t kEvenLanes = 0x5555'5555'5555'5555;

constexpr std::int64_t kMostHalfIndex = 0xFFFF;

bool is_empty(const Mask& mask) { return mask.low == 0 && mask.high == 0; }

// After the scalar unit has stored a result, vector work and copies out must wait for it.
void publish_scalar_result(Call& call) {
  call.flag_pair(Pipe::S, Pipe::V);
  call.flag_pair(Pipe::S, Pipe::Mte3);
}

// One result per repeat, however many repeats there are.
void reduce_repeats(Call& call, Opcode opcode, const Operand& dst, const Operand& src,
                    std::int64_t repeats) {
  const std::int64_t width = opcode == Opcode::WholeReduceSum ? 1 : kPair;
  for (std::int64_t done = 0; done < repeats; done += kMaxRepeats) {
    call.issue(reduction_op(opcode, advanced(dst, done * width),
                            advanced(src, done * src.repeat_stride * lanes_in_block(src)),
                            std::min<std::int64_t>(repeats - done, kMaxRepeats)));
  }
}

void sum_by_accumulator(Call& call, const ReduceCall& request) {
  if (request.extent.count == 0) {
    if (request.extent.set_mask) return;
    return call.note(
        Code::Unportable,
        "the vendor's ReduceSum does nothing for a count of 0, even with isSetMask = false",
        "pass a count of 1: the mask says how many elements there are");
  }
  const Operand dst = call.operand(request.dst);
  if (request.extent.set_mask) {
    call.set_mode(MaskMode::Counter);
    call.set_length(request.extent.count);
  }
  Op sum = reduction_op(Opcode::WholeReduceSum, dst, call.operand(request.src));
  sum.set_mode(SumTarget::Accumulator);
  call.issue(sum);
  call.flag_pair(Pipe::V, Pipe::S);
  call.load_accumulator(dst.type);
  call.store(dst);
  publish_scalar_result(call);
  if (request.extent.set_mask) call.restore_mask();
}

void sum_by_tree(Call& call, const ReduceCall& request) {
  const Operand dst = call.operand(request.dst);
  const Operand work = call.operand(request.work);
  std::int64_t sums = request.extent.repeat;
  if (sums <= 0 || is_empty(request.extent.mask)) return;
  call.set_mask(request.extent.mask);
  reduce_repeats(call, Opcode::WholeReduceSum, work,
                 call.operand(Strided{request.src, 1, request.src_repeat}), sums);
  if (sums > 1) {
    call.barrier();
    call.set_mode(MaskMode::Counter);
    call.set_length(sums);
    call.issue(reduction_op(Opcode::WholeReduceSum, work, work));
    call.set_mode(MaskMode::Normal);
    call.barrier();
    sums = ceil_div(sums, lanes_in_repeat(work));
  }
  if (sums > 1) {
    call.set_length(sums);
    call.issue(reduction_op(Opcode::WholeReduceSum, dst, work));
    return;
  }
  call.flag_pair(Pipe::V, Pipe::S);
  call.load(work);
  call.store(dst);
  publish_scalar_result(call);
}

// Finds a maximum or a minimum in rounds of (value, index) pairs.
class ExtremeSearch {
 public:
  ExtremeSearch(Call& call, const ReduceCall& request)
      : call_(call),
        opcode_(request.kind == Reduction::Max ? Opcode::WholeReduceMax : Opcode::WholeReduceMin),
        dst_(call.operand(request.dst)),
        src_(call.operand(Strided{request.src, 1, request.src_repeat})),
        work_(call.operand(request.work)),
        lanes_(lanes_in_repeat(src_)),
        with_index_(request.with_index) {}

  void run_repeats(const Mask& mask, std::int64_t repeats) {
    if (repeats <= 0 || is_empty(mask)) return;
    call_.set_mask(mask);
    if (repeats == 1 && with_index_) {
      call_.issue(reduction_op(opcode_, dst_, src_));
      return;
    }
    check_pair(Code::Unportable,
               (repeats - 1) * src_.repeat_stride * lanes_in_block(src_) + lanes_);
    finish(search(src_, repeats, Register::Value));
  }

  void run_count(std::int64_t count) {
    if (count == 0) return;
    if (count <= lanes_) return run_repeats(count, 1);
    if (count % lanes_ == 0) return run_repeats(lanes_, count / lanes_);
    // The vendor's library has an instruction write the tail's pair there.
    check_pair(Code::Misaligned, count);
    const std::int64_t body = count - count % lanes_;
    call_.set_mask(Mask(lanes_));
    const std::int64_t body_index = search(src_, body / lanes_, Register::Value);
    call_.set_mask(Mask(count - body));
    call_.flag_pair(Pipe::S, Pipe::V);
    const std::int64_t tail_index = body + search(advanced(src_, body), 1, Register::Other);
    call_.store(work_, Register::Value);
    call_.store(advanced(work_, 1), Register::Other);
    call_.flag_pair(Pipe::S, Pipe::V);
    call_.set_mask(Mask(kPair));
    finish(search(work_, 1, Register::Value) == 0 ? body_index : tail_index);
  }

 private:
  // Whether `dst` can take a value and its index, of `span` elements.
  void check_pair(Code if_misaligned, std::int64_t span) {
    if (!with_index_) return;
    const Bytes pair = size_of(dst_.type) * kPair;
    if (dst_.address.count() % pair.count() != 0) {
      call_.note(
          if_misaligned,
          fmt::format(
              "a value and its index must start on a multiple of {} bytes, and this dst is at {}",
              pair.count(), dst_.address.count()),
          "write the result to an even element");
    }
    if (dst_.type == DataType::F16 && span > kMostHalfIndex + 1) {
      call_.note(
          Code::Unportable,
          fmt::format("the index of a half goes up to {}, and this call searches {} elements",
                      kMostHalfIndex, span),
          "search the data in parts");
    }
  }

  // Leaves the best value in a register, and gives its offset from `src` if that was asked for.
  std::int64_t search(const Operand& src, std::int64_t repeats, Register into) {
    reduce_repeats(call_, opcode_, work_, src, repeats);
    std::vector<Operand> rounds{work_};
    for (std::int64_t pairs = repeats; pairs > 1;) {
      const std::int64_t gap = with_index_ ? align_up(pairs * kPair, lanes_in_block(src)) : 0;
      rounds.push_back(advanced(rounds.back(), gap));
      pairs = reduce_pairs(rounds.back(), rounds[rounds.size() - 2], pairs);
    }
    if (!with_index_ && repeats > 1) reduce_pairs(work_, work_, 1);
    call_.flag_pair(Pipe::V, Pipe::S);
    call_.load(rounds.back(), into);
    return with_index_ ? follow_indices(rounds, src) : 0;
  }

  // Gives the number of pairs that it leaves.
  std::int64_t reduce_pairs(const Operand& dst, const Operand& src, std::int64_t pairs) {
    const std::int64_t full = pairs * kPair / lanes_;
    const std::int64_t rest = pairs * kPair % lanes_;
    call_.barrier();
    if (full > 0) {
      set_even_lanes(lanes_);
      reduce_repeats(call_, opcode_, dst, src, full);
    }
    if (rest == 0) return full;
    if (full > 0 && !with_index_) call_.barrier();
    set_even_lanes(rest);
    reduce_repeats(call_, opcode_, advanced(dst, full * kPair), advanced(src, full * lanes_), 1);
    return full + 1;
  }

  void set_even_lanes(std::int64_t lanes) {
    const MaskBits all = MaskBits::first(lanes);
    call_.set_mask(MaskBits{all.high & kEvenLanes, all.low & kEvenLanes});
  }

  // Each round's index is a lane of one repeat of the round before.
  std::int64_t follow_indices(const std::vector<Operand>& rounds, const Operand& src) {
    std::int64_t pair = 0;
    for (std::size_t round = rounds.size() - 1; round > 0; --round) {
      pair = (pair * lanes_ + read_index(rounds[round], pair)) / kPair;
    }
    return pair * src.repeat_stride * lanes_in_block(src) + read_index(rounds.front(), pair);
  }

  std::int64_t read_index(const Operand& pairs, std::int64_t pair) {
    return static_cast<std::int64_t>(call_.load(index_slot(pairs, pair), Register::Index));
  }

  static Operand index_slot(const Operand& pairs, std::int64_t pair) {
    Operand slot = advanced(pairs, pair * kPair + 1);
    slot.type = pairs.type == DataType::F16 ? DataType::U16 : DataType::U32;
    return slot;
  }

  void finish(std::int64_t index) {
    if (with_index_ && dst_.type == DataType::F16 && index > kMostHalfIndex) {
      call_.note(Code::Range,
                 fmt::format("the index {} does not fit the 16 bits of a half, and becomes {}",
                             index, index & kMostHalfIndex),
                 "search the data in parts");
    }
    call_.store(dst_);
    if (with_index_) call_.store_bits(index_slot(dst_, 0), static_cast<ElementBits>(index));
    publish_scalar_result(call_);
  }

  Call& call_;
  Opcode opcode_;
  Operand dst_;
  Operand src_;
  Operand work_;
  std::int64_t lanes_;
  bool with_index_;
};

}  // namespace

void reduce(Call& call, const ReduceCall& request) {
  const Extent& extent = request.extent;
  if (request.kind == Reduction::Sum) {
    return extent.counted ? sum_by_accumulator(call, request) : sum_by_tree(call, request);
  }
  ExtremeSearch search(call, request);
  extent.counted ? search.run_count(extent.count) : search.run_repeats(extent.mask, extent.repeat);
}

void reduce(const ReduceCall& request, Caller at) {
  enter(at, [&](Call& call) { reduce(call, request); });
}

}  // namespace vusim::abi
