// The channel from the scalar unit to one pipe: instructions go one way, in order, and word of
// free places and of the pipe having drained comes back.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <systemc>

#include "sim/timing/event_flags.h"
#include "sim/timing/lane.h"

namespace vusim::timing {

// All that a pipe needs of a barrier, a flag or a mask write. It looks up the operation itself,
// which has long left the host's cache by then, only if there is work to do.
struct Ticket {
  Cycles dispatched;
  Job job;
  Opcode opcode = Opcode::PipeBarrier;
  FlagSlot flag = 0;
  std::uint32_t launch = 0;
};

inline void prefetch(const Op& op) {
  __builtin_prefetch(&op.opcode);
  __builtin_prefetch(&op[Role::Src1]);
  __builtin_prefetch(&op.site);
}

class InstructionQueue final : public sc_core::sc_interface {
 public:
  // A `depth` of 0 is no limit. `scalar_wake` tells the scalar unit that something came back.
  InstructionQueue(Pipe pipe, std::int64_t depth, sc_core::sc_event& scalar_wake)
      : pipe_(pipe),
        depth_(depth),
        scalar_wake_(scalar_wake),
        filled_(std::string(name_of(pipe)).c_str()) {}

  [[nodiscard]] Pipe pipe() const { return pipe_; }

  // ---- The scalar unit's end ----

  [[nodiscard]] bool may_be_full() const { return depth_ != 0 && pushed_ >= depth_; }
  // For a queue that may be full: when the next instruction has a place; nothing while that is not
  // yet known.
  std::optional<Moment> room() {
    const std::int64_t must_have_left = pushed_ - depth_;
    for (; !departures_.empty() && first_departure_ < must_have_left; ++first_departure_) {
      departures_.pop_front();
    }
    if (departures_.empty()) return std::nullopt;
    return departures_.front();
  }

  void push(const Ticket& ticket) {
    if (tickets_.empty()) filled_.notify();
    tickets_.push_back(ticket);
    ++pushed_;
    drain_asked_ = false;
    drained_.reset();
  }

  // When all that was pushed has completed; nothing until the pipe has said so.
  std::optional<Moment> drained() {
    if (!drained_ && !drain_asked_) {
      drain_asked_ = true;
      filled_.notify();
    }
    return drained_;
  }

  // ---- The pipe's end ----

  [[nodiscard]] const sc_core::sc_event& default_event() const override { return filled_; }
  // Null if the queue is empty.
  [[nodiscard]] const Ticket* front() const {
    return tickets_.empty() ? nullptr : &tickets_.front();
  }
  // The ticket that has `ahead` others before it; null if there are not that many.
  [[nodiscard]] const Ticket* peek(std::size_t ahead) const {
    return ahead < tickets_.size() ? &tickets_[ahead] : nullptr;
  }

  void pop(Cycles time) {
    if (depth_ != 0) {
      departures_.push_back({time, tickets_.front().job.ref});
      scalar_wake_.notify();
    }
    tickets_.pop_front();
  }

  [[nodiscard]] bool drain_asked() const { return drain_asked_; }
  void report_drained(const Moment& moment) {
    drain_asked_ = false;
    drained_ = moment;
    scalar_wake_.notify();
  }

 private:
  Pipe pipe_;
  std::int64_t depth_;
  sc_core::sc_event& scalar_wake_;
  sc_core::sc_event filled_;
  std::deque<Ticket> tickets_;
  std::int64_t pushed_ = 0;
  std::deque<Moment> departures_;     // kept only if the depth is limited
  std::int64_t first_departure_ = 0;  // which instruction the first of those is
  bool drain_asked_ = false;
  std::optional<Moment> drained_ = Moment{};
};

}  // namespace vusim::timing
