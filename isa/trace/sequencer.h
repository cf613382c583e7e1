// Puts one core's operations into an order that the hardware could take. That is program order,
// except that a pipe which waits for a flag not yet set is held back until the SetFlag comes.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "isa/trace/trace.h"

namespace vusim {

class Sequencer {
 public:
  // Takes the core's newest operation and appends whatever can now run to `trace.order`.
  void push(Trace& trace, OpRef ref);

  // S itself is held, so no later instruction can free it.
  [[nodiscard]] bool stuck() const { return !held_[index_of(Pipe::S)].empty(); }
  // The operation at the head of each pipe that is held.
  [[nodiscard]] std::vector<std::uint32_t> blocked() const;
  [[nodiscard]] std::uint32_t phase() const { return phase_; }
  // For a core that had no part in the SyncAlls of a launch.
  void skip_to(std::uint32_t phase) { phase_ = phase; }

 private:
  struct Queue {
    std::vector<std::uint32_t> ops;
    std::size_t next = 0;

    [[nodiscard]] bool empty() const { return next == ops.size(); }
  };

  [[nodiscard]] bool can_run(const Op& op) const;
  void run(Trace& trace, OpRef ref, const Op& op);
  void release(Trace& trace, CoreIndex core);

  std::array<Queue, kPipeCount> held_;
  std::size_t held_count_ = 0;
  std::array<std::uint32_t, kFlagCount> unconsumed_sets_{};
  std::uint32_t phase_ = 0;
};

}  // namespace vusim
