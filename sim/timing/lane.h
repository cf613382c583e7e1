// One pipe's own time. It moves only by working, by stalling for a reason or by idling, which is
// why the three always add up to the run.
#pragma once

#include <algorithm>
#include <optional>

#include "sim/timing/recorder.h"

namespace vusim::timing {

// An operation, and the line that pays for it.
struct Job {
  OpRef ref;
  SiteId site = SiteId::None;
};

// When something happened, and which operation made it so; only time 0 has none.
struct Moment {
  Cycles time;
  std::optional<OpRef> cause;
};

class Lane {
 public:
  Lane(Recorder& recorder, std::size_t chip_core, Pipe pipe)
      : recorder_(recorder),
        chip_core_(chip_core),
        totals_(recorder.totals(chip_core, pipe)),
        intervals_(recorder.intervals(chip_core, pipe)) {}

  [[nodiscard]] Cycles now() const { return now_; }
  // The operation that brought the pipe to `now()`.
  [[nodiscard]] const std::optional<OpRef>& cause() const { return cause_; }
  void set_cause(OpRef cause) { cause_ = cause; }

  // Makes `op` the next link of this pipe's chain of causes.
  void take_up(OpRef op) {
    if (cause_ != op) recorder_.note_cause(op, cause_);
    cause_ = op;
  }

  void work(const Job& job, Cycles length) {
    totals_.split.working += length;
    recorder_.site(chip_core_, job.site).split.working += length;
    if (intervals_ != nullptr) intervals_->push_back({now_, now_ + length, job.ref});
    advance_to(now_ + length);
  }

  // Does nothing, and gives false, if `time` has passed.
  bool stall_until(Cycles time, StallReason reason, const Job& job,
                   const std::optional<OpRef>& waited_for = kNoOp) {
    if (time <= now_) return false;
    totals_.split[reason] += time - now_;
    recorder_.site(chip_core_, job.site).split[reason] += time - now_;
    if (intervals_ != nullptr) intervals_->push_back({now_, time, job.ref, reason, waited_for});
    advance_to(time);
    return true;
  }

  // A stall that another operation ends, which puts that one before `job` in the chain.
  void wait_for(const Moment& moment, StallReason reason, const Job& job) {
    if (!stall_until(moment.time, reason, job, moment.cause)) return;
    if (moment.cause) recorder_.note_cause(job.ref, moment.cause);
    cause_ = job.ref;
  }

  void idle_until(Cycles time) { now_ = std::max(now_, time); }

  // Calls come in order of `begin`.
  void in_flight(Cycles begin, Cycles end) {
    if (end <= busy_until_) return;
    totals_.busy += end - std::max(begin, busy_until_);
    busy_until_ = end;
    totals_.horizon = std::max(totals_.horizon, end);
  }

 private:
  static constexpr std::optional<OpRef> kNoOp{};

  void advance_to(Cycles end) {
    now_ = end;
    totals_.horizon = std::max(totals_.horizon, end);
  }

  Recorder& recorder_;
  std::size_t chip_core_;
  LaneTotals& totals_;
  std::vector<Interval>* intervals_;
  Cycles now_;
  Cycles busy_until_;
  std::optional<OpRef> cause_;
};

}  // namespace vusim::timing
