#include "sim/check/ordering/pipe_clocks.h"

#include <algorithm>

namespace vusim::checking {

std::optional<Stamp> PipeClocks::set_flag(const Op& op, Stamp stamp) {
  FlagState& state = state_of(op);
  Clock clock = before(op.flag.from, stamp);
  // A wait that stands before this set in the program is trusted, as the vendor's queues trust it.
  // One that stands after it must be proved to come first.
  const bool wait_unproved = state.last_wait > stamp && clock[op.flag.to] < state.last_wait;
  const bool still_set = state.consumed < state.sets.size() || wait_unproved;
  const Stamp previous = state.last_set;

  clock[op.flag.from] = stamp;
  state.sets.push_back({stamp, clock});
  state.last_set = stamp;
  return still_set ? std::optional(previous) : std::nullopt;
}

void PipeClocks::wait_flag(const Op& op, Stamp stamp) {
  FlagState& state = state_of(op);
  if (state.consumed == state.sets.size()) return;
  learn(op.flag.to, stamp, state.sets[state.consumed++].clock);
  state.last_wait = stamp;
  if (state.consumed == state.sets.size()) {
    state.sets.clear();
    state.consumed = 0;
  }
}

void PipeClocks::barrier(Pipe pipe, Stamp stamp) {
  if (pipe == Pipe::All) {
    // No operation is held back past this point, so what S knew earlier is of no more use.
    scalar_waits_.assign(1, {stamp, Clock{{stamp, stamp, stamp, stamp}}});
  } else {
    known_[index_of(pipe)][pipe] = stamp;
  }
}

void PipeClocks::flag_pair_before(Pipe from, Pipe to, Stamp stamp) {
  Clock clock = before(from, stamp);
  clock[from] = stamp - 1;
  learn(to, stamp, clock);
}

std::vector<Stamp> PipeClocks::unconsumed() const {
  std::vector<Stamp> stamps;
  for (const auto& [key, state] : flags_) {
    for (std::size_t set = state.consumed; set < state.sets.size(); ++set) {
      stamps.push_back(state.sets[set].stamp);
    }
  }
  std::sort(stamps.begin(), stamps.end());
  return stamps;
}

Clock PipeClocks::dispatched_long_ago(Stamp stamp) const {
  const auto next =
      std::partition_point(scalar_waits_.begin(), scalar_waits_.end(),
                           [&](const Knowledge& wait) { return wait.stamp <= stamp; });
  return next == scalar_waits_.begin() ? Clock{} : std::prev(next)->clock;
}

void PipeClocks::learn(Pipe pipe, Stamp stamp, Clock clock) {
  if (pipe == Pipe::S) {
    clock.join(dispatched(stamp));
    scalar_waits_.push_back({stamp, clock});
  } else {
    known_[index_of(pipe)].join(clock);
  }
}

// The flags that auto-sync inserts are apart from the program's own.
PipeClocks::FlagState& PipeClocks::state_of(const Op& op) {
  return flags_[index_of(op.flag) + (op.inserted ? kFlagCount : 0)];
}

}  // namespace vusim::checking
