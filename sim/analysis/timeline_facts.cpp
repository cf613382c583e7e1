#include "sim/analysis/timeline_facts.h"

#include <algorithm>
#include <map>

namespace vusim {

std::vector<FlagPair> flag_pairs(const Trace& trace) {
  struct Uses {
    std::vector<OpRef> sets;
    std::vector<OpRef> waits;
  };
  std::vector<FlagPair> pairs;
  for (CoreIndex core = 0; core < trace.cores.size(); ++core) {
    // Auto-sync's flags are its own, whatever their ids.
    std::map<std::pair<bool, std::size_t>, Uses> flags;
    for (std::uint32_t index = 0; index < trace.cores[core].size(); ++index) {
      const Op& op = trace.cores[core][index];
      if (op.opcode != Opcode::SetFlag && op.opcode != Opcode::WaitFlag) continue;
      Uses& uses = flags[{op.inserted, index_of(op.flag)}];
      (op.opcode == Opcode::SetFlag ? uses.sets : uses.waits).push_back({core, index});
    }
    for (const auto& [flag, uses] : flags) {
      for (std::size_t k = 0; k < std::min(uses.sets.size(), uses.waits.size()); ++k) {
        pairs.push_back({uses.sets[k], uses.waits[k]});
      }
    }
  }
  return pairs;
}

std::vector<CycleRange> critical_ranges(const Trace& trace, const Timeline& timeline,
                                        std::size_t chip_core, Pipe pipe, Cycles slack) {
  std::vector<CycleRange> ranges;
  // Instructions arrive in a stream, so one's delay in arriving may be charged to those before it.
  CycleRange arrivals;
  for (const Interval& interval : timeline.lanes[chip_core][index_of(pipe)]) {
    const Cycles begin = interval.begin == arrivals.end ? arrivals.begin : interval.begin;
    if (interval.stall == StallReason::Issue) arrivals = {begin, interval.end};
    const OpTimes& times = times_of(timeline, interval.op);
    if (!times.critical || interval.waited_for) continue;
    const Op& op = trace[interval.op];
    if (paying_pipe(op) != pipe) continue;
    const bool has_result = !interval.stall && !is_sync(op.opcode);
    const Cycles end = has_result ? std::max(interval.end, times.completed) : interval.end;
    if (ranges.empty() || begin > ranges.back().end + slack) ranges.push_back({begin, end});
    ranges.back().end = std::max(ranges.back().end, end);
  }
  return ranges;
}

std::vector<std::size_t> chip_cores(const Timeline& timeline) {
  std::vector<std::size_t> cores(timeline.ops.size());
  for (std::size_t chip_core = 0; chip_core < timeline.lanes.size(); ++chip_core) {
    for (const Interval& interval : timeline.lanes[chip_core][index_of(Pipe::S)]) {
      cores[interval.op.core] = chip_core;
    }
  }
  return cores;
}

}  // namespace vusim
