#include "sim/check/ordering/core_ordering.h"

#include <fmt/core.h>

#include "isa/trace/describe.h"

namespace vusim::checking {

void CoreOrdering::access(const Step& step) {
  const Pipe pipe = step.pipe();
  note_work(pipe);
  note_work(Pipe::All);

  // For each pipe, the last dependence that only barriers on trial order. Those of them that order
  // it order the earlier ones too.
  Clock rests_on_barrier;
  const Clock complete = before(step);
  for (const Dependence& earlier : history_.dependences(context_.trace, step, complete)) {
    if (earlier.stamp < on_trial_.latest(earlier.pipe, pipe)) {
      rests_on_barrier[earlier.pipe] = std::max(rests_on_barrier[earlier.pipe], earlier.stamp);
    } else {
      context_.hazards.add(
          {OpRef{core_, index_at(earlier.stamp)}, step.ref(), earlier.use, earlier.later});
    }
  }
  for (const Pipe earlier : kPipes) {
    if (rests_on_barrier[earlier] == 0) continue;
    candidates_.clear();
    on_trial_.collect(earlier, pipe, rests_on_barrier[earlier], candidates_);
    context_.barriers.require_one_of(candidates_);
  }
  history_.record(step);
}

void CoreOrdering::synchronise(std::uint32_t index, const Op& op) {
  const Stamp stamp = stamp_of(index);
  if (op.opcode == Opcode::PipeBarrier) {
    barrier(stamp, op);
  } else if (op.opcode == Opcode::WaitFlag) {
    clocks_.wait_flag(op, stamp);
  } else if (op.opcode == Opcode::SyncAll) {
    clocks_.barrier(Pipe::All, stamp);
    history_.forget();
  } else if (const auto previous = clocks_.set_flag(op, stamp); previous && !op.inserted) {
    report_set_twice({core_, index}, *previous);
  }
}

void CoreOrdering::finish() {
  for (const Stamp stamp : clocks_.unconsumed()) {
    const OpRef ref{core_, index_at(stamp)};
    const Op& op = context_.trace[ref];
    if (set_twice_[index_of(op.flag)]) continue;
    context_.findings.report(Code::FlagMisuse, op.site, SiteId::None, [&] {
      return diagnose(
          Code::FlagMisuse, context_.trace, context_.trace.issued(ref),
          fmt::format("flag {} is left set at the end, and would release a wait of the next kernel",
                      describe(op.flag)),
          fmt::format("add `WaitFlag {}` before the end, or remove this SetFlag",
                      describe(op.flag)));
    });
  }
}

void CoreOrdering::barrier(Stamp stamp, const Op& op) {
  // Any barrier may be what holds a flag back until its data is written.
  if (context_.barriers.needed(op.site) || !context_.statements.written_by_user(op) ||
      !context_.trace.polls.empty()) {
    clocks_.barrier(op.barrier, stamp);
    return;
  }
  on_trial_.add(op.barrier, stamp, op.site);
  std::vector<SiteId>& awaiting = awaiting_work_[index_of(op.barrier)];
  if (awaiting.empty() || awaiting.back() != op.site) awaiting.push_back(op.site);
}

void CoreOrdering::note_work(Pipe pipe) {
  std::vector<SiteId>& awaiting = awaiting_work_[index_of(pipe)];
  for (const SiteId site : awaiting) context_.barriers.followed_by_work(site, pipe);
  awaiting.clear();
}

void CoreOrdering::report_set_twice(OpRef ref, Stamp previous) {
  const Trace& trace = context_.trace;
  const Op& op = trace[ref];
  const Op& first = trace[OpRef{core_, index_at(previous)}];
  set_twice_.set(index_of(op.flag));
  context_.findings.report(Code::FlagMisuse, op.site, first.site, [&] {
    Diagnostic diagnostic = diagnose(
        Code::FlagMisuse, trace, trace.issued(ref),
        fmt::format("flag {} is set again while it may still be set, which can hang the core",
                    describe(op.flag)),
        fmt::format("put `WaitFlag {}` between the two, or give one of them another id",
                    describe(op.flag)));
    relate(diagnostic, trace[first.site], "set here");
    return diagnostic;
  });
}

}  // namespace vusim::checking
