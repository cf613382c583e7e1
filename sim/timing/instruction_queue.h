// The channel from the scalar unit to one pipe: instructions go one way, in order, and word of
// free places and of the pipe having drained comes back.
#pragma once

#include <deque>
#include <optional>
#include <systemc>

#include "sim/timing/lane.h"

namespace vusim::timing {

struct Ticket {
  OpRef op;
  Cycles dispatched;
};

class InstructionQueue final : public sc_core::sc_interface {
 public:
  // A `depth` of 0 is no limit. `scalar_wake` tells the scalar unit that something came back.
  InstructionQueue(Pipe pipe, std::int64_t depth, sc_core::sc_event& scalar_wake)
      : pipe_(pipe), depth_(depth), scalar_wake_(scalar_wake) {}

  [[nodiscard]] Pipe pipe() const { return pipe_; }

  // ---- The scalar unit's end ----

  // When the next instruction has a place; nothing while that is not yet known.
  std::optional<Moment> room() {
    if (depth_ == 0 || pushed_ < depth_) return Moment{};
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

  void pop(Cycles time) {
    if (depth_ != 0) {
      departures_.push_back({time, tickets_.front().op});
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
