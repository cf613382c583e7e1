// Where the model's modules write down what happened. It becomes the `Timing` of the run.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "sim/chip/figures.h"
#include "sim/timing/clock.h"
#include "sim/timing/region_clock.h"
#include "sim/timing/shares.h"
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
  Recorder(const Trace& trace, const Chip& chip, const TimingOptions& options,
           Clock clock = Clock());

  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const ChipFigures& figures() const { return figures_; }
  [[nodiscard]] const TimingOptions& options() const { return options_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }
  // How many of the chip's cores the run occupies.
  [[nodiscard]] std::size_t chip_cores() const { return chip_cores_; }

  ParameterSet& parameters_used() { return parameters_used_; }
  template <class T>
  T use(const Figure<T>& figure) {
    return figure.use(parameters_used_);
  }
  Charge charge(const Figure<Cycles>& figure) { return charge_of(figure, parameters_used_); }
  Ledger& ledger(std::size_t chip_core, Pipe pipe) { return ledgers_[chip_core][index_of(pipe)]; }
  LaneTotals& totals(std::size_t chip_core, Pipe pipe) {
    return totals_[chip_core][index_of(pipe)];
  }
  SiteCost& site(std::size_t chip_core, SiteId id) {
    const auto index = static_cast<std::size_t>(id);
    if (index >= timing_.sites.size()) return no_site_;
    std::unique_ptr<SitePage>& page = site_pages_[index / kSitesPerPage * chip_cores_ + chip_core];
    if (!page) page = std::make_unique<SitePage>();
    return (*page)[index % kSitesPerPage];
  }
  // The chip's core takes up a core of the program.
  void note_start(std::size_t chip_core, CoreIndex core) {
    if (regions_.has_regions()) regions_.note_start(chip_core, core);
  }
  void note_issue(std::size_t chip_core, OpRef ref, const Op& op) {
    if (op.inserted) return;
    ++site(chip_core, op.site).count;
    if (regions_.has_regions()) regions_.note_issue(ref);
  }

  void note_block() { ++blocks_; }
  void note_launch() { ++launches_; }
  void note_l2_read(Bytes read, Bytes missed) {
    l2_read_ += read;
    l2_missed_ += missed;
  }

  // Null unless a timeline is kept; the notes below then do nothing either.
  std::vector<Interval>* intervals(std::size_t chip_core, Pipe pipe) {
    return timing_.timeline ? &timing_.timeline->lanes[chip_core][index_of(pipe)] : nullptr;
  }

  void note_dispatch(OpRef op, Cycles time) {
    if (timing_.timeline) times(op) = {time, time, time};
  }
  void note_run(OpRef op, Cycles started, Cycles completed) {
    if (regions_.has_regions()) regions_.note_run(op, started, completed);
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

  // Cores may each run another part of a long program, so their lines get room as they come.
  static constexpr std::size_t kSitesPerPage = 16;
  using SitePage = std::array<SiteCost, kSitesPerPage>;

  OpTimes& times(OpRef op) { return timing_.timeline->ops[op.core][op.index]; }
  [[nodiscard]] PipeUsage average_usage(Pipe pipe) const;
  void gather_sites();
  void mark_critical_path();

  const Trace& trace_;
  const Chip& chip_;
  const ChipFigures& figures_;
  const TimingOptions& options_;
  Clock clock_;
  std::size_t chip_cores_;
  RegionClock regions_;
  Timing timing_;
  std::vector<std::unique_ptr<SitePage>> site_pages_;  // by page, then by the chip's core
  SiteCost no_site_;
  ParameterSet parameters_used_;
  std::vector<std::array<LaneTotals, kPipeCount>> totals_;
  std::vector<CoreLedgers> ledgers_;
  std::int64_t blocks_ = 0;
  std::int64_t launches_ = 1;
  Bytes l2_read_;
  Bytes l2_missed_;
  std::vector<std::vector<Causes>> causes_;
  std::optional<OpRef> last_op_;
};

}  // namespace vusim::timing
