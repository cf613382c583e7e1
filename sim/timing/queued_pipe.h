// What V, MTE2 and MTE3 have in common. Each starts its instructions in order and does not wait for
// one to complete before the next; only barriers and flags do.
#pragma once

#include <algorithm>
#include <optional>
#include <systemc>
#include <utility>

#include "sim/timing/event_flags.h"
#include "sim/timing/instruction_queue.h"

namespace vusim::timing {

// Cores mostly run the same program, so the first stands for all.
inline bool outgrows_host_cache(const Trace& trace) {
  constexpr std::size_t kCachedOperations = 4096;
  return !trace.cores.empty() &&
         trace.cores.front().stored().size() * trace.cores.size() > kCachedOperations;
}

class QueuedPipe : public sc_core::sc_module {
 public:
  sc_core::sc_port<InstructionQueue> queue{"queue"};
  OptionalPort<EventFlags> flags{"flags"};

 protected:
  SC_HAS_PROCESS(QueuedPipe);
  QueuedPipe(const sc_core::sc_module_name& name, Recorder& recorder, std::size_t chip_core,
             Pipe pipe)
      : sc_module(name),
        recorder_(recorder),
        lane_(recorder, chip_core, pipe),
        many_operations_(outgrows_host_cache(recorder.trace())) {
    SC_METHOD(run);
  }

  // Anything but a barrier or a flag. To wait, it calls `next_trigger` and gives false; it is then
  // called again with the same ticket.
  virtual bool execute(const Ticket& ticket) = 0;
  // Before the first instruction of each launch but the first.
  virtual void start_afresh() = 0;

  Recorder& recorder() { return recorder_; }
  const Op& op_of(const Ticket& ticket) const { return recorder_.trace()[ticket.job.ref]; }
  Lane& lane() { return lane_; }

  // `job` has let go of the pipe, and completes `latency` from now.
  void complete_after(Charge latency, const Job& job, Cycles in_flight_since, Cycles started) {
    const Cycles completed = lane_.now() + latency.cycles;
    lane_.in_flight(in_flight_since, completed, latency.parameter);
    recorder_.note_run(job.ref, started, completed);
    if (completed < all_complete_) return;
    all_complete_ = completed;
    last_to_complete_ = job;
  }

 private:
  void run() {
    while (const Ticket* ticket = queue->front()) {
      if (many_operations_) prefetch_coming_work();
      if (std::exchange(launch_, ticket->launch) != ticket->launch) start_afresh();
      await_arrival(*ticket);
      if (!(is_sync(ticket->opcode) ? synchronise(*ticket) : execute(*ticket))) return;
      queue->pop(lane_.now());
    }
    if (queue->drain_asked()) {
      drain_until(all_complete_);
      queue->report_drained({lane_.now(), lane_.cause()});
    }
    next_trigger(queue->default_event());
  }

  void prefetch_coming_work() {
    constexpr std::size_t kLookAhead = 6;
    const Ticket* coming = queue->peek(kLookAhead);
    if (coming != nullptr && (is_vector(coming->opcode) || is_transfer(coming->opcode))) {
      prefetch(op_of(*coming));
    }
  }

  void await_arrival(const Ticket& ticket) {
    const Cycles dispatched = ticket.dispatched;
    const ChipFigures::Scalar& scalar = recorder_.figures().scalar;
    const Charge head =
        recorder_.charge(is_mask_write(ticket.opcode) ? scalar.mask_head : scalar.head);
    const Cycles arrival = dispatched + head.cycles;
    if (arrival <= lane_.now()) return;
    drain_until(std::min(dispatched, all_complete_));
    lane_.idle_until(dispatched);
    lane_.await(arrival, head.parameter, ticket.job);
    lane_.set_cause(ticket.job.ref);
  }

  // With nothing to start, the pipe waits only for what is still in flight.
  void drain_until(Cycles time) {
    if (lane_.stall_until(time, StallReason::Drain, last_to_complete_)) {
      lane_.set_cause(last_to_complete_.ref);
    }
  }

  bool synchronise(const Ticket& ticket) {
    const Job& job = ticket.job;
    const Cycles reached = lane_.now();
    const Moment earlier_work{all_complete_, last_to_complete_.ref};
    if (ticket.opcode == Opcode::SetFlag) {
      const Moment fired = all_complete_ > reached ? earlier_work : Moment{reached, lane_.cause()};
      if (fired.cause != job.ref) recorder_.note_cause(job.ref, fired.cause);
      flags->set(ticket.flag, {fired.time, job.ref});
      recorder_.note_run(job.ref, reached, fired.time);
      return true;
    }
    if (ticket.opcode == Opcode::WaitFlag) {
      const std::optional<Moment> fired = flags->take(ticket.flag);
      if (!fired) return false;
      lane_.wait_for(*fired, StallReason::Flag, job);
    } else {
      lane_.wait_for(earlier_work, StallReason::Barrier, job);
    }
    recorder_.note_run(job.ref, reached, lane_.now());
    return true;
  }

  Recorder& recorder_;
  Lane lane_;
  bool many_operations_;
  std::uint32_t launch_ = 0;
  Cycles all_complete_;
  Job last_to_complete_;
};

}  // namespace vusim::timing
