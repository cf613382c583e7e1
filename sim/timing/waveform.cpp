#include "sim/timing/waveform.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <vector>

#include "isa/io/files.h"
#include "isa/io/scratch_folder.h"
#include "sim/timing/kernel.h"

namespace vusim::timing {
namespace {

sc_core::sc_time waveform_time(Cycles cycles) {
  return sc_core::sc_time::from_value(static_cast<std::uint64_t>(cycles.count()));
}

// Plays one pipe's intervals on traced variables.
class LaneProbe final : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(LaneProbe);
  LaneProbe(const sc_core::sc_module_name& name, const std::vector<Interval>& intervals,
            const Trace& trace)
      : sc_module(name), intervals_(intervals), trace_(trace) {
    SC_METHOD(play);
  }

  void add_to(sc_core::sc_trace_file* file, const std::string& scope) const {
    sc_core::sc_trace(file, line_, scope + ".line");
    sc_core::sc_trace(file, working_, scope + ".working");
    for (std::size_t index = 0; index < kStallReasonCount; ++index) {
      const auto reason = static_cast<StallReason>(index);
      if (std::ranges::find(intervals_, reason, &Interval::stall) == intervals_.end()) continue;
      std::string wire = fmt::format("{}.stall_{}", scope, name_of(reason));
      std::ranges::replace(wire, '-', '_');
      sc_core::sc_trace(file, stalled_[index], wire);
    }
  }

 private:
  void play() {
    const Cycles now{static_cast<std::int64_t>(sc_core::sc_time_stamp().value())};
    while (next_ < intervals_.size() && intervals_[next_].end <= now) ++next_;
    line_ = 0;
    working_ = false;
    stalled_.fill(false);
    if (next_ == intervals_.size()) return;
    const Interval& interval = intervals_[next_];
    if (now < interval.begin) return next_trigger(waveform_time(interval.begin - now));
    if (trace_.sites) line_ = static_cast<unsigned>(trace_[trace_[interval.op].site].line);
    (interval.stall ? stalled_[static_cast<std::size_t>(*interval.stall)] : working_) = true;
    next_trigger(waveform_time(interval.end - now));
  }

  const std::vector<Interval>& intervals_;
  const Trace& trace_;
  std::size_t next_ = 0;
  unsigned line_ = 0;
  bool working_ = false;
  std::array<bool, kStallReasonCount> stalled_{};
};

// Writes `stem`.vcd.
void write_waveform(const std::string& stem, const Timeline& timeline, const Trace& trace,
                    Cycles end) {
  const Kernel kernel;
  sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
  sc_core::sc_trace_file* file = sc_core::sc_create_vcd_trace_file(stem.c_str());
  file->set_time_unit(1, sc_core::SC_NS);
  sc_core::sc_write_comment(file, "vusim: 1 ns stands for one cycle");
  std::vector<std::unique_ptr<LaneProbe>> probes;
  for (std::size_t core = 0; core < timeline.lanes.size(); ++core) {
    for (const Pipe pipe : kPipes) {
      const std::string name = fmt::format("core{}_{}", core, name_of(pipe));
      probes.push_back(
          std::make_unique<LaneProbe>(name.c_str(), timeline.lanes[core][index_of(pipe)], trace));
      probes.back()->add_to(file, fmt::format("core{}.{}", core, name_of(pipe)));
    }
  }
  // One cycle more shows the last wires falling.
  sc_core::sc_start(waveform_time(end + Cycles{1}));
  sc_core::sc_close_vcd_trace_file(file);
}

}  // namespace

std::string waveform_of(const Timeline& timeline, const Trace& trace, Cycles end) {
  const ScratchFolder folder("vcd");
  if (folder.path().empty()) return {};
  write_waveform(folder.path() / "run", timeline, trace, end);
  Expected<std::string> text =
      read_file(folder.path() / "run.vcd", Bytes{std::numeric_limits<std::int32_t>::max()});
  return text ? std::move(*text) : std::string();
}

}  // namespace vusim::timing
