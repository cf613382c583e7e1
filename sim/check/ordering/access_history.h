// What one core's pipes have touched, to find the earlier accesses that an operation depends on.
//
// For each byte it is enough to know the last operation of each pipe to use it in each way, because
// a pipe's work becomes known to the others in order. Even that is worked out only on demand: in a
// correct program nearly every access is either known to be complete or plainly elsewhere.
#pragma once

#include <array>
#include <vector>

#include "sim/check/ordering/pipe_clocks.h"
#include "sim/check/step.h"

namespace vusim::checking {

// An earlier access to the bytes of a later one, where their order matters.
struct Dependence {
  Pipe pipe = Pipe::S;  // of the earlier operation, like the next two
  Stamp stamp = 0;
  Use use = Use::Read;
  Access later;  // narrowed to the bytes that they share
};

class PipeHistory {
 public:
  [[nodiscard]] Stamp newest() const { return newest_; }
  void record(const Step& step);
  // Adds what `step` depends on among this pipe's operations after `complete`.
  void find(const Trace& trace, const Step& step, Pipe pipe, Stamp complete,
            std::vector<Dependence>& found);

 private:
  struct Recent {
    Stamp stamp = 0;
    Access access;
  };

  // The last operation to use each byte of a storage in one way.
  struct Shadow {
    Storage storage = Storage::Ub;
    Use use = Use::Read;
    Stamp newest = 0;
    RangeMap<Stamp> stamps;
  };

  [[nodiscard]] bool plainly_apart(const Step& step, Stamp complete) const;
  void shade(const Trace& trace, CoreIndex core, Stamp complete);
  void shade(const Step& step, const Access& access);

  Stamp newest_ = 0;
  std::vector<Stamp> unshaded_;  // the operations that are not in the shadows yet, oldest first
  std::vector<Recent> recent_;   // the extents of those among them that are after `recent_since_`
  Stamp recent_since_ = 0;
  std::vector<Shadow> shadows_;
};

class AccessHistory {
 public:
  // Those that `complete` does not cover. The list is valid until the next call.
  const std::vector<Dependence>& dependences(const Trace& trace, const Step& step,
                                             const Clock& complete) {
    found_.clear();
    for (const Pipe pipe : kPipes) {
      PipeHistory& history = pipes_[index_of(pipe)];
      if (history.newest() > complete[pipe])
        history.find(trace, step, pipe, complete[pipe], found_);
    }
    return found_;
  }

  void record(const Step& step) { pipes_[index_of(step.pipe())].record(step); }
  // For when every pipe has drained.
  void forget() { pipes_ = {}; }

 private:
  std::array<PipeHistory, kPipeCount> pipes_;
  std::vector<Dependence> found_;
};

}  // namespace vusim::checking
