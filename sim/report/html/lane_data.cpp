#include "sim/report/html/lane_data.h"

#include <algorithm>
#include <map>

#include "sim/analysis/timeline_facts.h"
#include "sim/report/html/run_data.h"

namespace vusim::html {
namespace {

constexpr std::int64_t kMostSlicesOnPage = 14'000;
constexpr std::int64_t kMostSlicesInLane = 2'000;

class LaneWriter {
 public:
  LaneWriter(const Result& result, Pipe pipe, const Excerpt& excerpt, Cycles slice_length)
      : trace_(result.program.trace),
        timeline_(*result.timing.timeline),
        pipe_(pipe),
        excerpt_(excerpt),
        slice_length_(slice_length) {}

  void add(const Interval& interval) {
    const std::optional<std::size_t> op = excerpt_.place_of(interval.op);
    if (op) {
      close_slice();
      add_exact(interval, *op);
      return;
    }
    if (slice_ && interval.end - slice_->begin > slice_length_) close_slice();
    if (!slice_) slice_ = Slice{.begin = interval.begin};
    slice_->end = interval.end;
    if (runs_cpp(interval)) {
      slice_->cpp += interval.end - interval.begin;
    } else {
      charge(slice_->split, interval);
    }
    slice_->by_site[trace_[interval.op].site] += interval.end - interval.begin;
  }

  Json finish() {
    close_slice();
    return spans_;
  }

 private:
  struct Slice {
    Cycles begin;
    Cycles end;
    CycleSplit split;
    Cycles cpp;
    std::map<SiteId, Cycles> by_site;
  };

  [[nodiscard]] bool runs_cpp(const Interval& interval) const {
    return pipe_ == Pipe::S && is_lead_in(trace_, timeline_, interval);
  }

  void add_exact(const Interval& interval, std::size_t op) {
    Json span = Json::object().add("begin", interval.begin).add("end", interval.end);
    span.add("cause", runs_cpp(interval) ? kCppCause : cause_of(interval)).add("op", op);
    if (interval.waited_for) {
      if (const auto awaited = excerpt_.place_of(*interval.waited_for))
        span.add("awaited", *awaited);
    }
    spans_.push(span);
  }

  void close_slice() {
    if (!slice_) return;
    Json span = Json::object().add("begin", slice_->begin).add("end", slice_->end);
    span.add("cycles", split_data(slice_->split, slice_->cpp));
    const auto costliest = std::ranges::max_element(
        slice_->by_site, {}, [](const auto& site_cycles) { return site_cycles.second; });
    if (const auto line = excerpt_.place_of(costliest->first)) span.add("line", *line);
    spans_.push(span);
    slice_.reset();
  }

  const Trace& trace_;
  const Timeline& timeline_;
  Pipe pipe_;
  const Excerpt& excerpt_;
  Cycles slice_length_;
  std::optional<Slice> slice_;
  Json spans_ = Json::array();
};

Json ranges_data(const std::vector<CycleRange>& ranges) {
  Json list = Json::array();
  for (const CycleRange& range : ranges) {
    list.push(Json::object().add("begin", range.begin).add("end", range.end));
  }
  return list;
}

Cycles slice_length_for(const Timing& timing, int sharing) {
  std::int64_t used_lanes = 1;
  for (const auto& lanes : timing.timeline->lanes) {
    used_lanes += std::ranges::count_if(lanes, [](const auto& lane) { return !lane.empty(); });
  }
  const std::int64_t slices =
      std::clamp<std::int64_t>(kMostSlicesOnPage / sharing / used_lanes, 1, kMostSlicesInLane);
  return Cycles{ceil_div(timing.cycles.count(), slices)};
}

}  // namespace

Json lane_data(const Result& result, const Excerpt& excerpt, int sharing) {
  const Timeline& timeline = *result.timing.timeline;
  const Cycles slice_length = slice_length_for(result.timing, sharing);
  Json lanes = Json::array();
  for (std::size_t core = 0; core < timeline.lanes.size(); ++core) {
    for (const Pipe pipe : kPipes) {
      const std::vector<Interval>& intervals = timeline.lanes[core][index_of(pipe)];
      if (intervals.empty()) continue;
      LaneWriter writer(result, pipe, excerpt, slice_length);
      for (const Interval& interval : intervals) writer.add(interval);
      Json lane = Json::object().add("core", core).add("pipe", name_of(pipe));
      const Cycles slack = excerpt.has_all_ops() ? Cycles{} : slice_length;
      lane.add("critical",
               ranges_data(critical_ranges(result.program.trace, timeline, core, pipe, slack)));
      lanes.push(lane.add("spans", writer.finish()));
    }
  }
  return lanes;
}

}  // namespace vusim::html
