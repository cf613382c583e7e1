// What views of a timeline need besides its intervals.
#pragma once

#include <cstddef>
#include <vector>

#include "sim/timing/timing.h"

namespace vusim {

struct FlagPair {
  OpRef set;
  OpRef wait;
};

// A flag's k-th wait pairs with its k-th set. One that has no partner is left out.
std::vector<FlagPair> flag_pairs(const Trace& trace);

// The chip's core on which each core of the program ran.
std::vector<std::size_t> chip_cores(const Timeline& timeline);

// The pipe whose time an operation takes. A mask write is issued on S, but delays V.
inline Pipe paying_pipe(const Op& op) { return is_mask_write(op.opcode) ? Pipe::V : pipe_of(op); }

struct CycleRange {
  Cycles begin;
  Cycles end;
};

// When the critical path runs through one pipe: from the start of each of its operations there
// until the result is written. While a pipe waits for another, the path runs through that other.
// Ranges no further apart than `slack` are joined.
std::vector<CycleRange> critical_ranges(const Trace& trace, const Timeline& timeline,
                                        std::size_t chip_core, Pipe pipe, Cycles slack = {});

inline void charge(CycleSplit& split, const Interval& interval) {
  (interval.stall ? split[*interval.stall] : split.working) += interval.end - interval.begin;
}

// "working", or the reason of the stall.
inline std::string_view cause_of(const Interval& interval) {
  return interval.stall ? name_of(*interval.stall) : "working";
}

inline const OpTimes& times_of(const Timeline& timeline, OpRef op) {
  return timeline.ops[op.core][op.index];
}

// Whether S spends this interval of its own on the C++ that leads up to the operation.
inline bool is_lead_in(const Trace& trace, const Timeline& timeline, const Interval& interval) {
  return !interval.stall && trace[interval.op].lead_in != ScalarWork{} &&
         interval.end <= times_of(timeline, interval.op).dispatched;
}

}  // namespace vusim
