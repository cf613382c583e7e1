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
        ledger_(recorder.ledger(chip_core, pipe)),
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

  SiteCost& cost_of(const Job& job) { return recorder_.site(chip_core_, job.site); }

  void work(const Job& job, Charge charge) {
    const Cycles length = charge.cycles;
    ledger_.held.add(charge.parameter, length);
    totals_.split.working += length;
    cost_of(job).split.working += length;
    if (intervals_ != nullptr) intervals_->push_back({now_, now_ + length, job.ref});
    advance_to(now_ + length);
  }

  // A stall whose length a parameter decides. Each of these gives false if it takes no time.
  bool hold(Charge charge, StallReason reason, const Job& job) {
    if (charge.cycles <= Cycles{0}) return false;
    ledger_.held.add(charge.parameter, charge.cycles);
    stall(now_ + charge.cycles, reason, job, kNoOp);
    return true;
  }

  // A stall for what other instructions do, during which this pipe's own may be on their way.
  bool stall_until(Cycles time, StallReason reason, const Job& job,
                   const std::optional<OpRef>& waited_for = kNoOp) {
    if (time <= now_) return false;
    note_latency(reason == StallReason::Barrier ? ledger_.held : ledger_.exposed, time);
    stall(time, reason, job, waited_for);
    return true;
  }

  // Until a dispatched instruction arrives.
  void await(Cycles arrival, ParameterIndex head, const Job& job) {
    ledger_.exposed.add(head, std::max(arrival - std::max(now_, busy_until_), Cycles{0}));
    stall_until(arrival, StallReason::Issue, job);
  }

  // A stall that another operation ends, which puts that one before `job` in the chain.
  void wait_for(const Moment& moment, StallReason reason, const Job& job) {
    if (stall_until(moment.time, reason, job, moment.cause)) follow(moment, job);
  }
  // The same for a link, whose speed `parameter` gives.
  void hold_for(const Moment& moment, ParameterIndex parameter, StallReason reason,
                const Job& job) {
    if (moment.time <= now_) return;
    ledger_.held.add(parameter, moment.time - now_);
    stall(moment.time, reason, job, moment.cause);
    follow(moment, job);
  }

  void idle_until(Cycles time) {
    if (time <= now_) return;
    note_latency(ledger_.exposed, time);
    now_ = time;
  }

  // Calls come in order of `begin`.
  void in_flight(Cycles begin, Cycles end, ParameterIndex latency = 0) {
    if (end <= busy_until_) return;
    last_latency_ = latency;
    totals_.busy += end - std::max(begin, busy_until_);
    busy_until_ = end;
    totals_.horizon = std::max(totals_.horizon, end);
  }

 private:
  static constexpr std::optional<OpRef> kNoOp{};

  void stall(Cycles time, StallReason reason, const Job& job,
             const std::optional<OpRef>& waited_for) {
    totals_.split[reason] += time - now_;
    cost_of(job).split[reason] += time - now_;
    if (intervals_ != nullptr) intervals_->push_back({now_, time, job.ref, reason, waited_for});
    advance_to(time);
  }

  void note_latency(CyclesByParameter& column, Cycles until) const {
    if (busy_until_ > now_) column.add(last_latency_, std::min(until, busy_until_) - now_);
  }

  void follow(const Moment& moment, const Job& job) {
    if (moment.cause) recorder_.note_cause(job.ref, moment.cause);
    cause_ = job.ref;
  }

  void advance_to(Cycles end) {
    now_ = end;
    totals_.horizon = std::max(totals_.horizon, end);
  }

  Recorder& recorder_;
  std::size_t chip_core_;
  LaneTotals& totals_;
  Ledger& ledger_;
  std::vector<Interval>* intervals_;
  Cycles now_;
  Cycles busy_until_;
  ParameterIndex last_latency_ = 0;  // of the instruction that completes then
  std::optional<OpRef> cause_;
};

}  // namespace vusim::timing
