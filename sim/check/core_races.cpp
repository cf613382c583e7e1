#include "sim/check/core_races.h"

#include <algorithm>
#include <array>
#include <span>

#include "sim/check/range_map.h"

namespace vusim::checking {
namespace {

constexpr std::array kUses{Use::Write, Use::Read, Use::AtomicAdd, Use::AtomicMax, Use::AtomicMin};

// Cores run side by side, so "later" can only mean further down in the source.
Hazard in_source_order(const Trace& trace, const Hazard& hazard) {
  if (trace[hazard.earlier].site <= trace[hazard.later].site) return hazard;
  const Role role = hazard.earlier_use == Use::Read ? Role::Src0 : Role::Dst;
  return {hazard.later,
          hazard.earlier,
          hazard.access.use,
          {hazard.access.bytes, Storage::Gm, hazard.earlier_use, role}};
}

// For each use, an operation of some lower core that used the byte so.
class LowerCores {
 public:
  explicit LowerCores(const Trace& trace) : trace_(trace) {}

  void find_races(const Step& step, HazardLog& hazards) const {
    for (const Access& access : step.accesses()) {
      if (access.storage != Storage::Gm) continue;
      for (const Use use : kUses) {
        if (!conflict(use, access.use)) continue;
        step.for_each_in(
            users_[static_cast<std::size_t>(use)], access, [&](ByteRange shared, OpRef other) {
              hazards.add(
                  in_source_order(trace_, {other, step.ref(), use, access.narrowed_to(shared)}));
            });
      }
    }
  }

  void record(const Step& step) {
    for (const Access& access : step.accesses()) {
      if (access.storage != Storage::Gm) continue;
      RangeMap<OpRef>& users = users_[static_cast<std::size_t>(access.use)];
      step.for_each_run(access, [&](ByteRange run) { users.assign(run, step.ref()); });
    }
  }

 private:
  const Trace& trace_;
  std::array<RangeMap<OpRef>, kUses.size()> users_;
};

}  // namespace

void CoreRaces::access(const Step& step) {
  if (trace_.cores.size() == 1 || step.pipe() == Pipe::V) return;
  for (const Role role : {Role::Dst, Role::Src0}) {
    if (step[role].empty() || step[role].space != Space::Gm) continue;
    ops_.push_back(step.ref());
    any_write_ |= role == Role::Dst;
  }
}

void CoreRaces::end_phase() {
  if (any_write_) {
    if (!std::is_sorted(ops_.begin(), ops_.end())) std::sort(ops_.begin(), ops_.end());
    LowerCores lower(trace_);
    Step step;
    // A core's own accesses are recorded only after all were checked, or they would hide others'.
    for (auto begin = ops_.begin(); begin != ops_.end();) {
      const auto end =
          std::find_if(begin, ops_.end(), [&](OpRef ref) { return ref.core != begin->core; });
      for (const OpRef ref : std::span(begin, end)) {
        step.load(trace_, ref);
        lower.find_races(step, hazards_);
      }
      for (const OpRef ref : std::span(begin, end)) {
        step.load(trace_, ref);
        lower.record(step);
      }
      begin = end;
    }
  }
  ops_.clear();
  any_write_ = false;
}

}  // namespace vusim::checking
