#include "sim/timing/recorder.h"

namespace vusim::timing {

Recorder::Recorder(const Trace& trace, const Chip& chip, const TimingOptions& options, Clock clock)
    : trace_(trace),
      chip_(chip),
      figures_(chip.figures()),
      options_(options),
      clock_(clock),
      chip_cores_(
          std::clamp<std::size_t>(trace.cores.size(), 1, options.only_core ? 1 : chip.cores())),
      regions_(trace, chip_cores_) {
  totals_.resize(chip_cores_);
  ledgers_.resize(chip_cores_);
  timing_.sites.resize(trace.sites ? trace.sites->size() : 0);
  site_pages_.resize((timing_.sites.size() / kSitesPerPage + 1) * chip_cores_);
  if (!options.timeline && !options.waveform) return;
  Timeline& timeline = timing_.timeline.emplace();
  timeline.lanes.resize(totals_.size());
  for (const OpList& ops : trace.cores) {
    timeline.ops.emplace_back(ops.size());
    causes_.emplace_back(ops.size());
  }
}

Timing Recorder::finish(Cycles kernel_time) {
  timing_.cycles = kernel_time;
  // Only in a deadlock does the kernel stop short of what the pipes have done.
  for (const auto& core : totals_) {
    for (const LaneTotals& lane : core) timing_.cycles = std::max(timing_.cycles, lane.horizon);
  }
  for (const Pipe pipe : kPipes) timing_.pipes[index_of(pipe)] = average_usage(pipe);
  const std::span<const ChipParameter> parameters = chip_.parameters();
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (parameters_used_[index] && parameters[index].tag == Tag::Assumed) {
      timing_.assumptions.push_back(index);
    }
  }
  apportion(timing_, ledgers_);
  timing_.warm = options_.warm;
  if (l2_read_ > Bytes{0}) {
    timing_.l2_hit_share = static_cast<double>((l2_read_ - l2_missed_).count()) /
                           static_cast<double>(l2_read_.count());
  }
  timing_.launch_us = static_cast<double>(launches_) * figures_.launch.base.value +
                      static_cast<double>(blocks_) * figures_.launch.per_block.value;
  gather_sites();
  timing_.regions = regions_.finish();
  if (timing_.timeline) mark_critical_path();
  return std::move(timing_);
}

PipeUsage Recorder::average_usage(Pipe pipe) const {
  PipeUsage sum;
  for (const auto& core : totals_) {
    const LaneTotals& lane = core[index_of(pipe)];
    sum.busy += lane.busy;
    sum.split += lane.split;
  }
  const auto cores = static_cast<std::int64_t>(totals_.size());
  const auto average = [&](Cycles total) { return (total + Cycles{cores / 2}) / cores; };
  // Rounding the running total, and not each part, keeps the parts within the run.
  Cycles running;
  const auto next_share = [&](Cycles part) {
    const Cycles before = average(running);
    running += part;
    return average(running) - before;
  };
  PipeUsage usage{.busy = average(sum.busy)};
  usage.split.working = next_share(sum.split.working);
  for (std::size_t reason = 0; reason < kStallReasonCount; ++reason) {
    usage.split.stalls[reason] = next_share(sum.split.stalls[reason]);
  }
  usage.idle = timing_.cycles - average(running);
  return usage;
}

void Recorder::gather_sites() {
  const auto end_of = [](const auto& lanes) {
    return std::ranges::max(lanes, {}, &LaneTotals::horizon).horizon;
  };
  timing_.last_core = std::ranges::max_element(totals_, {}, end_of) - totals_.begin();
  timing_.last_core_sites.resize(timing_.sites.size());
  for (std::size_t page = 0; page < site_pages_.size(); ++page) {
    if (!site_pages_[page]) continue;
    const std::size_t first = page / chip_cores_ * kSitesPerPage;
    const std::size_t end = std::min(first + kSitesPerPage, timing_.sites.size());
    for (std::size_t index = first; index < end; ++index) {
      const SiteCost& cost = (*site_pages_[page])[index - first];
      timing_.sites[index] += cost;
      if (page % chip_cores_ == timing_.last_core) timing_.last_core_sites[index] = cost;
    }
  }
}

void Recorder::mark_critical_path() {
  std::vector<OpRef> mask_writes;
  std::optional<OpRef> op = last_op_;
  while (op && !times(*op).critical) {
    times(*op).critical = true;
    const Causes& causes = causes_[op->core][op->index];
    if (causes.mask_write) mask_writes.push_back({op->core, *causes.mask_write});
    op = causes.previous;
  }
  for (const OpRef write : mask_writes) times(write).critical = true;
}

}  // namespace vusim::timing
