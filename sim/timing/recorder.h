// Where the model's modules write down what happened. It becomes the `Timing` of the run.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "sim/chip/figures.h"
#include "sim/timing/timing.h"

namespace vusim::timing {

// The sums of one pipe of one of the chip's cores.
struct LaneTotals {
  CycleSplit split;
  Cycles busy;
  Cycles horizon;  // the end of the last thing recorded
};

class Recorder {
 public:
  Recorder(const Trace& trace, const Chip& chip, const TimingOptions& options);

  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const ChipFigures& figures() const { return figures_; }
  [[nodiscard]] const TimingOptions& options() const { return options_; }
  // How many of the chip's cores the run occupies.
  [[nodiscard]] std::size_t chip_cores() const { return totals_.size(); }

  ParameterSet& parameters_used() { return parameters_used_; }
  LaneTotals& totals(std::size_t chip_core, Pipe pipe) {
    return totals_[chip_core][index_of(pipe)];
  }
  SiteCost& site(SiteId id) {
    const auto index = static_cast<std::size_t>(id);
    return index < timing_.sites.size() ? timing_.sites[index] : no_site_;
  }
  // Null unless a timeline is kept; the notes below then do nothing either.
  std::vector<Interval>* intervals(std::size_t chip_core, Pipe pipe) {
    return timing_.timeline ? &timing_.timeline->lanes[chip_core][index_of(pipe)] : nullptr;
  }

  void note_dispatch(OpRef op, Cycles time) {
    if (timing_.timeline) times(op) = {time, time, time};
  }
  void note_run(OpRef op, Cycles started, Cycles completed) {
    if (timing_.timeline) times(op) = {times(op).dispatched, started, completed};
  }
  // `op` would have been sooner if `cause` had been.
  void note_cause(OpRef op, const std::optional<OpRef>& cause) {
    if (timing_.timeline) causes_[op.core][op.index].previous = cause;
  }
  void note_mask_delay(OpRef op, OpRef mask_write) {
    if (timing_.timeline) causes_[op.core][op.index].mask_write = mask_write.index;
  }
  // Cores finish in time order, so the last call names the end of the critical path.
  void note_last_op(std::optional<OpRef> op) { last_op_ = op ? op : last_op_; }

  Timing finish(Cycles kernel_time);

 private:
  struct Causes {
    std::optional<OpRef> previous;
    std::optional<std::uint32_t> mask_write;
  };

  OpTimes& times(OpRef op) { return timing_.timeline->ops[op.core][op.index]; }
  [[nodiscard]] PipeUsage average_usage(Pipe pipe) const;
  void mark_critical_path();

  const Trace& trace_;
  const Chip& chip_;
  const ChipFigures& figures_;
  const TimingOptions& options_;
  Timing timing_;
  SiteCost no_site_;
  ParameterSet parameters_used_;
  std::vector<std::array<LaneTotals, kPipeCount>> totals_;
  std::vector<std::vector<Causes>> causes_;
  std::optional<OpRef> last_op_;
};

}  // namespace vusim::timing
