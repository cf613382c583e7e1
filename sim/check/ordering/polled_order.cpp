#include "sim/check/ordering/polled_order.h"

#include <algorithm>

#include "isa/trace/data_cache.h"

namespace vusim::checking {

bool PolledOrder::is_poll(OpRef ref) const {
  return reads_gm(trace_[ref]) && trace_.polls.contains(trace_[ref].site);
}

void PolledOrder::access(const Step& step, const Clock& complete) {
  const OpRef ref = step.ref();
  if (writes_gm(step.op())) {
    RangeMap<std::size_t>& own = last_writes_[ref.core];
    step[Role::Dst].for_each_run([&](ByteRange run) { own.assign(run, writes_.size()); });
    writes_.push_back({ref, complete});
  } else if (is_poll(ref)) {
    // Each core's last, since a counter holds the atomic writes of them all.
    for (const auto& [core, written] : last_writes_) {
      if (core == ref.core) continue;
      step.for_each_in(written, step.accesses().front(),
                       [&](ByteRange, std::size_t write) { learn(ref, writes_[write]); });
    }
  }
}

const PolledOrder::Knowledge* PolledOrder::known_at(OpRef ref) const {
  const auto after = learnt_.upper_bound(ref);
  if (after == learnt_.begin() || std::prev(after)->first.core != ref.core) return nullptr;
  return &std::prev(after)->second;
}

Stamp PolledOrder::publication_of(OpRef flag) const {
  const OpList& ops = trace_.cores[flag.core];
  const Bytes line = data_cache_line_at(ops[flag.index][Role::Dst].address);
  if (!uses_data_cache(ops[flag.index])) return stamp_of(flag.index);
  for (std::uint32_t index = flag.index; index < ops.size(); ++index) {
    const Op& op = ops[index];
    if (op.opcode == Opcode::SyncAll) break;
    if (cleaning_of(op) == Cleaning::Everything ||
        (cleaning_of(op) == Cleaning::Line && data_cache_line_at(op[Role::Dst].address) == line)) {
      return stamp_of(index);
    }
  }
  return stamp_of(flag.index);
}

void PolledOrder::learn(OpRef poll, const Write& flag) {
  flags_.insert(flag.ref);
  if (orders(flag.ref, poll)) return;
  const Knowledge* before = known_at(poll);
  Knowledge known = before != nullptr ? *before : Knowledge{};
  const auto join = [&](CoreIndex core, const Progress& more) {
    Progress& progress = known[core];
    progress.complete.join(more.complete);
    progress.flag = std::max(progress.flag, more.flag);
    progress.cleaned = std::max(progress.cleaned, more.cleaned);
  };
  join(flag.ref.core, {flag.complete, stamp_of(flag.ref.index), publication_of(flag.ref)});
  if (const Knowledge* passed_on = known_at(flag.ref)) {
    for (const auto& [core, progress] : *passed_on) join(core, progress);
  }
  learnt_[poll] = std::move(known);
}

bool PolledOrder::orders(OpRef earlier, OpRef later) const {
  const Knowledge* known = known_at(later);
  if (known == nullptr || !known->contains(earlier.core)) return false;
  const Progress& progress = known->at(earlier.core);
  const Op& op = trace_[earlier];
  const Stamp stamp = stamp_of(earlier.index);
  if (cleaning_of(op) != Cleaning::None) return stamp <= progress.cleaned;
  return stamp <= progress.complete[pipe_of(op)] ||
         (stamp <= progress.flag && flags_.contains(earlier));
}

}  // namespace vusim::checking
