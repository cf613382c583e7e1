#include "sim/check/core_races.h"

#include <algorithm>
#include <array>
#include <span>

#include "sim/check/range_map.h"

namespace vusim::checking {
namespace {

constexpr std::array kUses{Use::Write, Use::Read, Use::AtomicAdd, Use::AtomicMax, Use::AtomicMin};

// For each use, an operation of some lower core that used the byte so.
class LowerCores {
 public:
  void find_races(const Step& step, HazardLog& hazards) const {
    for (const Access& access : step.accesses()) {
      if (access.storage != Storage::Gm) continue;
      for (const Use use : kUses) {
        if (!conflict(use, access.use)) continue;
        users_[static_cast<std::size_t>(use)].for_each(
            access.bytes, [&](ByteRange shared, OpRef earlier) {
              hazards.add(
                  {earlier, step.ref(), use, {shared, access.storage, access.use, access.role}});
            });
      }
    }
  }

  void record(const Step& step) {
    for (const Access& access : step.accesses()) {
      if (access.storage != Storage::Gm) continue;
      users_[static_cast<std::size_t>(access.use)].assign(access.bytes, step.ref());
    }
  }

 private:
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
    LowerCores lower;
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
