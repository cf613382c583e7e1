#include "sim/report/perfetto.h"

#include <fmt/core.h>

#include "isa/table/instruction_table.h"
#include "isa/trace/describe.h"
#include "sim/analysis/timeline_facts.h"
#include "sim/analysis/verdict.h"
#include "sim/report/json.h"
#include "sim/report/text.h"

namespace vusim {
namespace {

constexpr std::int64_t kMostTraceSlices = 4'000'000;
constexpr int kLongestTracedLine = 120;

// Each pipe has a track for its time and, below it, one for its flags.
struct Track {
  std::size_t core = 0;
  Pipe pipe = Pipe::S;
  bool flags = false;

  // Perfetto gives id 0 a meaning of its own, and wants thread ids unique across processes.
  [[nodiscard]] std::size_t process() const { return core + 1; }
  [[nodiscard]] std::size_t thread() const {
    return (process() * kPipeCount + index_of(pipe)) * 2 + (flags ? 1 : 0);
  }
};

class TraceWriter {
 public:
  TraceWriter(const Result& result, const Json& about)
      : trace_(result.program.trace),
        timeline_(*result.timing.timeline),
        events_(Json::object().add("otherData", about), "traceEvents") {}

  void add_pipes() {
    for (std::size_t core = 0; core < timeline_.lanes.size(); ++core) {
      const Json name = Json::object().add("name", fmt::format("core {} (1 us = 1 cycle)", core));
      events_.push(event("M", "process_name", {core}).add("args", name));
      for (const Pipe pipe : kPipes) {
        for (const Interval& interval : timeline_.lanes[core][index_of(pipe)]) {
          add_interval({core, pipe}, interval);
        }
      }
    }
  }

  // An arrow must start and end inside a slice, so each set and wait gets one, a cycle long.
  void add_flags() {
    const std::vector<std::size_t> cores = chip_cores(timeline_);
    std::size_t id = 0;
    for (const FlagPair& pair : flag_pairs(trace_)) {
      ++id;
      for (const OpRef end : {pair.set, pair.wait}) {
        const Op& op = trace_[end];
        const Track track{cores[end.core], pipe_of(op), true};
        const Cycles at = times_of(timeline_, end).completed;
        const std::string name = fmt::format("{} {}", name_of(op.opcode), describe(op.flag));
        events_.push(slice(name, "flag", track, at, Cycles{1}).add("args", origin(end)));
        Json flow = event(end == pair.set ? "s" : "f", describe(op.flag), track);
        events_.push(flow.add("cat", "flag").add("id", id).add("ts", at).add("bp", "e"));
      }
    }
  }

  std::string finish() && { return std::move(events_).text() + '\n'; }

 private:
  static Json event(std::string_view phase, std::string_view name, Track track) {
    Json json = Json::object();
    json.add("ph", phase).add("name", name).add("pid", track.process()).add("tid", track.thread());
    return json;
  }

  Json slice(std::string_view name, std::string_view category, Track track, Cycles begin,
             Cycles length) {
    name_once(track);
    return event("X", name, track).add("cat", category).add("ts", begin).add("dur", length);
  }

  void name_once(Track track) {
    if (named_.size() <= track.thread()) named_.resize(track.thread() + 1);
    if (named_[track.thread()]) return;
    named_[track.thread()] = true;
    const std::string name = fmt::format("{}{}", name_of(track.pipe), track.flags ? " flags" : "");
    events_.push(event("M", "thread_name", track).add("args", Json::object().add("name", name)));
  }

  [[nodiscard]] Json origin(OpRef ref) const {
    const Site& site = trace_[trace_[ref].site];
    Json args = Json::object();
    args.add("line", site.line).add("text", shorten(site.text, kLongestTracedLine));
    if (times_of(timeline_, ref).critical) args.add("critical", true);
    return args;
  }

  void add_interval(Track track, const Interval& interval) {
    Json args = origin(interval.op);
    if (interval.waited_for) {
      const Op& awaited = trace_[*interval.waited_for];
      args.add("waits_for",
               fmt::format("{} at line {}", name_of(awaited.opcode), trace_[awaited.site].line));
    }
    const std::string_view name =
        interval.stall ? name_of(*interval.stall) : name_of(trace_[interval.op].opcode);
    const std::string_view category = interval.stall ? "stall" : "working";
    events_.push(slice(name, category, track, interval.begin, interval.end - interval.begin)
                     .add("args", args));
  }

  const Trace& trace_;
  const Timeline& timeline_;
  std::vector<bool> named_;  // by thread id
  LongJson events_;
};

std::int64_t interval_count(const Timeline& timeline) {
  std::int64_t count = 0;
  for (const auto& lanes : timeline.lanes) {
    for (const std::vector<Interval>& lane : lanes) count += std::ssize(lane);
  }
  return count;
}

}  // namespace

Expected<std::string> perfetto_trace(const Result& result) {
  const std::int64_t slices = interval_count(*result.timing.timeline);
  if (slices > kMostTraceSlices) {
    return diagnose(Code::Limit, Place{.file = result.program.name},
                    fmt::format("the trace would have {} slices, and the limit is {}",
                                grouped(slices), grouped(kMostTraceSlices)),
                    "trace a smaller shape, or use --html, which summarises a long run");
  }
  Json about = Json::document(result.ok());
  about.add("program", result.program.name).add("chip", result.chip.name());
  about.add("cycles", result.timing.cycles).add("clock_mhz", result.chip.clock_mhz());
  about.add("verdict", verdict_of(result).sentence);

  TraceWriter writer(result, about);
  writer.add_pipes();
  writer.add_flags();
  return std::move(writer).finish();
}

}  // namespace vusim
