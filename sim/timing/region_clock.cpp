#include "sim/timing/region_clock.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace vusim::timing {

// A pipe's instructions mostly overlap the one before, so the list stays short.
void RegionClock::Visits::add(Pipe pipe, Span span) {
  std::vector<Span>& spans = in_flight[index_of(pipe)];
  if (spans.empty() || span.begin < spans.back().begin || span.begin > spans.back().end) {
    return spans.push_back(span);
  }
  spans.back().end = std::max(spans.back().end, span.end);
}

Cycles RegionClock::Visits::cycles() const {
  std::vector<Span> all;
  for (const auto& spans : in_flight) all.insert(all.end(), spans.begin(), spans.end());
  std::ranges::sort(all, {}, &Span::begin);
  Cycles covered;
  Cycles reached;
  for (const Span& span : all) {
    if (span.end <= reached) continue;
    covered += span.end - std::max(span.begin, reached);
    reached = span.end;
  }
  return covered;
}

RegionClock::RegionClock(const Trace& trace, std::size_t chip_cores)
    : trace_(trace), regions_(trace) {
  if (!has_regions()) return;
  cores_.resize(chip_cores);
  hosts_.resize(trace.cores.size());
}

void RegionClock::note_start(std::size_t chip_core, CoreIndex core) {
  hosts_[core] = chip_core;
  cores_[chip_core].line = SiteId::None;
}

void RegionClock::note_issue(OpRef ref) {
  const IssuedOp issued = trace_.issued(ref);
  Core& core = cores_[hosts_[ref.core]];
  const std::optional<FrameId> known = core.newest_entry;
  regions_.for_each_around(issued.frame, [&](RegionIndex region, FrameId entry) {
    if (known && entry <= *known) return;
    ++core.visits[region].count;
    core.newest_entry = std::max(core.newest_entry.value_or(entry), entry);
  });

  // A trace has no calls, so coming to a function's first line stands for one. Lines that only
  // synchronise make poor marks: a queue's first use waits for nothing, and a TPipe's line recurs.
  const SiteId line = issued.op.site;
  const bool arrived = std::exchange(core.line, line) != line;
  const RegionIndex function = regions_.function_at(line);
  if (function == Regions::kNone) return;
  Visits& visits = core.visits[function];
  const bool works = !is_sync(issued.op.opcode);
  if (visits.count == 0 || (works && visits.only_synchronised)) {
    visits.count = 1;
    visits.first_line = line;
    visits.only_synchronised = !works;
  } else if (arrived && line == visits.first_line && (works || visits.only_synchronised)) {
    ++visits.count;
  }
}

void RegionClock::note_run(OpRef ref, Cycles started, Cycles completed) {
  const IssuedOp issued = trace_.issued(ref);
  // What a barrier or a flag waits for is some other instruction's time.
  if (is_sync(issued.op.opcode) || completed <= started) return;
  Core& core = cores_[hosts_[ref.core]];
  const auto charge = [&](RegionIndex region, FrameId /*entry*/ = FrameId::None) {
    core.visits[region].add(pipe_of(issued.op), {started, completed});
  };
  regions_.for_each_around(issued.frame, charge);
  const RegionIndex function = regions_.function_at(issued.op.site);
  if (function != Regions::kNone) charge(function);
}

std::vector<RegionCost> RegionClock::finish() {
  std::vector<RegionCost> costs;
  for (const std::string& name : regions_.names()) costs.push_back({name});
  for (const Core& core : cores_) {
    for (const auto& [region, visits] : core.visits) {
      RegionCost& cost = costs[region];
      const Cycles cycles = visits.cycles();
      if (std::tie(cycles, visits.count) <= std::tie(cost.cycles, cost.count)) continue;
      cost.cycles = cycles;
      cost.count = visits.count;
    }
  }
  std::erase_if(costs, [](const RegionCost& cost) { return cost.count == 0; });
  return costs;
}

}  // namespace vusim::timing
