#include "sim/check/ordering/access_history.h"

#include <algorithm>

namespace vusim::checking {
namespace {

// With more accesses than this in flight, the shadows answer faster than a scan.
constexpr std::size_t kMaxScanned = 64;
constexpr std::size_t kMaxRecent = 4 * kMaxScanned;

// Reductions replace a register in order, and S has read it before it dispatches the next one.
// Only a reduction that was dispatched before the read can race with it.
bool must_follow(const Step& step, const Access& access, Storage storage, Use use, Stamp stamp) {
  if (access.storage != storage || !conflict(use, access.use)) return false;
  if (!is_register(storage) || access.use == Use::Read) return true;
  return use == Use::Read && stamp > stamp_of(step.ref().index);
}

// Writes `stamp` wherever no later one stands.
void raise_stamps(RangeMap<Stamp>& stamps, ByteRange bytes, Stamp stamp) {
  std::vector<RangeMap<Stamp>::Entry> later;
  stamps.for_each(bytes, [&](ByteRange part, Stamp held) {
    if (held > stamp) later.push_back({part, held});
  });
  stamps.assign(bytes, stamp);
  for (const auto& entry : later) stamps.assign(entry.bytes, entry.value);
}

}  // namespace

void PipeHistory::record(const Step& step) {
  if (recent_.size() >= kMaxRecent) {
    const auto kept = recent_.end() - kMaxScanned;
    recent_since_ = std::prev(kept)->stamp;
    recent_.erase(recent_.begin(), kept);
  }
  newest_ = stamp_of(step.ref().index);
  unshaded_.push_back(newest_);
  for (const Access& access : step.accesses()) {
    Recent& recent = recent_.emplace_back();
    recent.stamp = newest_;
    recent.access = access;
  }
}

void PipeHistory::find(const Trace& trace, const Step& step, Pipe pipe, Stamp complete,
                       std::vector<Dependence>& found) {
  if (!plainly_apart(step, complete)) shade(trace, step.ref().core, complete);
  for (const Shadow& shadow : shadows_) {
    if (shadow.newest <= complete) continue;
    for (const Access& access : step.accesses()) {
      if (!must_follow(step, access, shadow.storage, shadow.use, shadow.newest)) continue;
      step.for_each_in(shadow.stamps, access, [&](ByteRange shared, Stamp stamp) {
        if (stamp > complete)
          found.push_back({pipe, stamp, shadow.use, access.narrowed_to(shared)});
      });
    }
  }
}

// Whether the extents alone show that no unshaded operation after `complete` matters to `step`.
bool PipeHistory::plainly_apart(const Step& step, Stamp complete) const {
  if (unshaded_.empty() || unshaded_.back() <= complete) return true;
  if (recent_since_ > complete) {
    const auto oldest = std::upper_bound(unshaded_.begin(), unshaded_.end(), complete);
    if (*oldest <= recent_since_) return false;
  }
  std::size_t scanned = 0;
  for (auto each = recent_.rbegin(); each != recent_.rend() && each->stamp > complete; ++each) {
    if (++scanned > kMaxScanned) return false;
    const Access& earlier = each->access;
    for (const Access& access : step.accesses()) {
      if (access.bytes.begin < earlier.bytes.end && earlier.bytes.begin < access.bytes.end &&
          must_follow(step, access, earlier.storage, earlier.use, each->stamp)) {
        return false;
      }
    }
  }
  return true;
}

// Moves the operations after `complete` into the shadows. Older ones may never be asked about.
void PipeHistory::shade(const Trace& trace, CoreIndex core, Stamp complete) {
  const auto first = std::upper_bound(unshaded_.begin(), unshaded_.end(), complete);
  Step step;
  for (const Stamp stamp : std::span(first, unshaded_.end())) {
    step.load(trace, {core, index_at(stamp)});
    for (const Access& access : step.accesses()) shade(step, access);
  }
  unshaded_.erase(first, unshaded_.end());
  while (!recent_.empty() && recent_.back().stamp > complete) recent_.pop_back();
}

void PipeHistory::shade(const Step& step, const Access& access) {
  auto shadow = std::find_if(shadows_.begin(), shadows_.end(), [&](const Shadow& each) {
    return each.storage == access.storage && each.use == access.use;
  });
  if (shadow == shadows_.end()) shadow = shadows_.insert(shadow, {access.storage, access.use});
  const Stamp stamp = stamp_of(step.ref().index);
  shadow->newest = std::max(shadow->newest, stamp);
  step.for_each_run(access, [&](ByteRange run) {
    if (stamp == shadow->newest) {
      shadow->stamps.assign(run, stamp);
    } else {
      raise_stamps(shadow->stamps, run, stamp);
    }
  });
}

}  // namespace vusim::checking
