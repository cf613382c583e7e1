// Vector clocks over the four pipes of one core: what is certain to be complete when an operation
// starts, whatever the timing. Feed it the core's operations in `Trace::order`.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "isa/table/op.h"

namespace vusim::checking {

// An operation's place in its core's program, counted from 1 so that 0 comes before them all.
using Stamp = std::uint32_t;

inline constexpr Stamp kLastStamp = UINT32_MAX;

constexpr Stamp stamp_of(std::uint32_t index) { return index + 1; }
constexpr std::uint32_t index_at(Stamp stamp) { return stamp - 1; }

// For each pipe, the stamp up to which its work is complete.
struct Clock {
  std::array<Stamp, kPipeCount> stamps{};

  Stamp& operator[](Pipe pipe) { return stamps[index_of(pipe)]; }
  Stamp operator[](Pipe pipe) const { return stamps[index_of(pipe)]; }
  void join(const Clock& other) {
    for (const Pipe pipe : kPipes) (*this)[pipe] = std::max((*this)[pipe], other[pipe]);
  }
};

class PipeClocks {
 public:
  // What is complete before the operation at `stamp`, the next one of `pipe`, starts.
  [[nodiscard]] Clock before(Pipe pipe, Stamp stamp) const {
    Clock clock = dispatched(stamp);
    if (pipe == Pipe::S) {
      clock[Pipe::S] = stamp;  // S finishes each access before it starts the next
    } else {
      clock.join(known_[index_of(pipe)]);
    }
    return clock;
  }

  // Gives the flag's previous SetFlag if that may still be unconsumed when this one fires.
  std::optional<Stamp> set_flag(const Op& op, Stamp stamp);
  void wait_flag(const Op& op, Stamp stamp);
  // `pipe` may be `All`, which is also what a SyncAll is within one core.
  void barrier(Pipe pipe, Stamp stamp);
  // As if a SetFlag and its WaitFlag stood just before the operation at `stamp`.
  void flag_pair_before(Pipe from, Pipe to, Stamp stamp);

  // The SetFlags that no WaitFlag has consumed.
  [[nodiscard]] std::vector<Stamp> unconsumed() const;

 private:
  // What was known at a SetFlag, or at a point where S waited.
  struct Knowledge {
    Stamp stamp = 0;
    Clock clock;
  };

  struct FlagState {
    std::vector<Knowledge> sets;  // the k-th wait pairs with the k-th set
    std::size_t consumed = 0;
    Stamp last_set = 0;
    Stamp last_wait = 0;
  };

  // What S had waited for when it handed the operation to its pipe.
  [[nodiscard]] Clock dispatched(Stamp stamp) const {
    if (scalar_waits_.empty()) return {};
    return scalar_waits_.back().stamp <= stamp ? scalar_waits_.back().clock
                                               : dispatched_long_ago(stamp);
  }
  [[nodiscard]] Clock dispatched_long_ago(Stamp stamp) const;
  void learn(Pipe pipe, Stamp stamp, Clock clock);
  FlagState& state_of(const Op& op);

  std::array<Clock, kPipeCount> known_;  // by a pipe's own waits and barriers
  std::vector<Knowledge> scalar_waits_;
  std::map<std::size_t, FlagState> flags_;
};

}  // namespace vusim::checking
