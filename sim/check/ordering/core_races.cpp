#include "sim/check/ordering/core_races.h"

#include <algorithm>
#include <array>
#include <span>

#include <map>
#include <utility>
#include "isa/trace/data_cache.h"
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

}  // namespace

// For each use, the last of the recorded operations that used the byte so.
class CoreRaces::Users {
 public:
  const RangeMap<const Visit*>& operator[](Use use) const {
    return by_use_[static_cast<std::size_t>(use)];
  }

  void record(const Visit& visit, const Step& step) {
    for (const Access& access : step.accesses()) {
      if (access.storage != Storage::Gm) continue;
      RangeMap<const Visit*>& users = by_use_[static_cast<std::size_t>(access.use)];
      step.for_each_run(access, [&](ByteRange run) { users.assign(run, &visit); });
    }
  }

 private:
  std::array<RangeMap<const Visit*>, kUses.size()> by_use_;
};

void CoreRaces::access(const Step& step, bool writes_garbage) {
  if (trace_.cores.size() == 1 || step.pipe() == Pipe::V || polled_.is_poll(step.ref())) return;
  for (const Role role : {Role::Dst, Role::Src0}) {
    if (step[role].empty() || step[role].space != Space::Gm) continue;
    visits_.push_back({step.ref(), static_cast<std::uint32_t>(visits_.size()), writes_garbage});
    any_write_ |= role == Role::Dst;
  }
}

void CoreRaces::end_phase() {
  if (any_write_) trace_.polls.empty() ? compare_with_lower_cores() : compare_in_turn();
  visits_.clear();
  any_write_ = false;
  written_twice_.clear();
}

void CoreRaces::compare_with_lower_cores() {
  if (!std::ranges::is_sorted(visits_, {}, &Visit::ref))
    std::ranges::sort(visits_, {}, &Visit::ref);
  if (!trace_.rewritten.empty()) find_own_reads();
  Users lower;
  Step step;
  // A core's own accesses are recorded only after all were checked, or they would hide others'.
  for (auto begin = visits_.begin(); begin != visits_.end();) {
    const auto end = std::find_if(
        begin, visits_.end(), [&](const Visit& each) { return each.ref.core != begin->ref.core; });
    for (const Visit& visit : std::span(begin, end)) {
      step.load(trace_, visit.ref);
      find_races(visit, step, lower);
    }
    for (const Visit& visit : std::span(begin, end)) {
      step.load(trace_, visit.ref);
      lower.record(visit, step);
    }
    begin = end;
  }
}

// An access that polling orders must not hide one that it does not, so each pipe has its own users.
void CoreRaces::compare_in_turn() {
  std::map<std::pair<CoreIndex, Pipe>, Users> pipes;
  Step step;
  for (const Visit& visit : visits_) {
    step.load(trace_, visit.ref);
    for (const auto& [pipe, users] : pipes) {
      if (pipe.first != visit.ref.core) find_races(visit, step, users);
    }
    pipes[{visit.ref.core, step.pipe()}].record(visit, step);
  }
}

void CoreRaces::find_own_reads() {
  RangeMap<bool> own;
  CoreIndex core = 0;
  for (Visit& visit : visits_) {
    if (std::exchange(core, visit.ref.core) != visit.ref.core) own.clear();
    const Op& op = trace_[visit.ref];
    if (reads_destination(op)) continue;
    visit.reads_own = reads_gm(op);
    footprint_of(op, reads_gm(op) ? Role::Src0 : Role::Dst).for_each_run([&](ByteRange run) {
      Bytes covered;
      own.for_each(run, [&](ByteRange part, bool) {
        covered += part.size();
        if (writes_gm(op)) written_twice_.assign(part, true);
      });
      visit.reads_own &= covered == run.size();
      if (writes_gm(op)) own.assign(run, true);
    });
  }
}

// For a plain write and another access.
bool CoreRaces::agree(const Visit& a, const Visit& b, ByteRange shared) const {
  // The reader's own write is compared with the other's, and that decides.
  if (a.reads_own || b.reads_own) return written_twice_.find(shared) == nullptr;
  if (reads_gm(trace_[a.ref]) || reads_gm(trace_[b.ref])) return false;
  const auto same = trace_.rewritten.find(a.turn > b.turn ? a.ref : b.ref);
  if (same == trace_.rewritten.end() || a.writes_garbage || b.writes_garbage) return false;
  const auto part = std::ranges::upper_bound(same->second, shared.begin, {}, &ByteRange::end);
  return part != same->second.end() && part->contains(shared);
}

void CoreRaces::find_races(const Visit& visit, const Step& step, const Users& users) {
  for (const Access& access : step.accesses()) {
    if (access.storage != Storage::Gm) continue;
    for (const Use use : kUses) {
      if (!conflict(use, access.use)) continue;
      const bool plain = use <= Use::Write && access.use <= Use::Write;
      step.for_each_in(users[use], access, [&](ByteRange shared, const Visit* other) {
        if (polled_.orders(other->ref, visit.ref) || (plain && agree(*other, visit, shared)))
          return;
        hazards_.add(
            in_source_order(trace_, {other->ref, visit.ref, use, access.narrowed_to(shared)}));
      });
    }
  }
}

}  // namespace vusim::checking
