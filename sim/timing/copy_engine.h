// MTE2 or MTE3. A transfer holds the engine until both the engine's own rate and the memory have
// moved it, and completes a latency later.
#pragma once

#include <algorithm>
#include <optional>

#include "sim/chip/cost.h"
#include "sim/timing/memory/sockets.h"
#include "sim/timing/queued_pipe.h"

namespace vusim::timing {

class CopyEngine final : public QueuedPipe {
 public:
  CopyEngine(const sc_core::sc_module_name& name, Recorder& recorder, std::size_t chip_core,
             Pipe pipe, Target& memory)
      : QueuedPipe(name, recorder, chip_core, pipe), pipe_(pipe), memory_(memory, chip_core) {}

 private:
  bool execute(const Ticket& ticket) override {
    const Job& job = ticket.job;
    if (const std::optional<sc_core::sc_time> carried = memory_.take_answer()) {
      finish(job, recorder().clock().cycle_at(*carried));
      return true;
    }
    const Op& op = op_of(ticket);
    if (bytes_moved(op) == Bytes{0}) {
      recorder().note_run(job.ref, lane().now(), lane().now());
      return true;
    }
    if (recorder().clock().reached(lane().now())) ask(op, job);
    return false;
  }

  void start_afresh() override { first_of_launch_ = true; }

  [[nodiscard]] bool is_spared(Waste waste, const Job& job) {
    return recorder().options().without_waste == LineWaste{job.site, waste};
  }

  void ask(const Op& op, const Job& job) {
    lane().take_up(job.ref);
    const Bursts bursts = gm_bursts(op);
    Bytes carried = carried_bytes(bursts);
    if (is_spared(Waste::Misalignment, job)) carried = aligned_bytes(bursts);
    if (is_spared(Waste::ShortBursts, job)) carried -= aligned_bytes(bursts) - bursts.bytes();
    const bool first = std::exchange(first_of_launch_, false);
    memory_.ask({job.ref, pipe_, bursts, carried, op.burst.cache,
                 first && pipe_ == Pipe::Mte2 && !recorder().options().warm,
                 !is_spared(Waste::Turns, job)});
  }

  void finish(const Job& job, Cycles carried) {
    const Request& request = memory_.request();
    const Reply& reply = memory_.reply();
    const ChipFigures& figures = recorder().figures();
    const EngineLoad load{request.reads(), request.bursts.count, request.carried, reply.missed};
    const Charge streaming = streaming_time(load, figures, recorder().parameters_used());
    const Charge work = is_spared(Waste::ShortBursts, job)
                            ? streaming
                            : engine_time(load, figures, recorder().parameters_used());
    const Cycles started = lane().now();
    lane().hold({reply.start_up, figures.gm.first_read.parameter}, StallReason::Memory, job);
    lane().hold(reply.turn, StallReason::Memory, job);
    const Cycles moving_since = lane().now();
    // Where something shared holds the transfer up, a faster engine would gain nothing.
    ParameterIndex decider = work.parameter;
    if (reply.turn.cycles * 2 >= work.cycles) decider = reply.turn.parameter;
    if (carried > moving_since + work.cycles) decider = reply.slowest_link;
    lane().work(job, {work.cycles, decider});
    lane().hold_for({carried, reply.queued_behind}, reply.slowest_link, StallReason::Memory, job);
    note_waste(job, lane().now() - moving_since, work.cycles - streaming.cycles);
    complete_after(reply.latency, job, started, started);
  }

  // Only estimates: the price of a waste is found by timing the trace without it.
  void note_waste(const Job& job, Cycles moving, Cycles beyond_streaming) {
    const Request& request = memory_.request();
    const auto time_of = [&](Bytes part) {
      return moving * part.count() / request.carried.count();
    };
    const Bytes aligned = std::min(aligned_bytes(request.bursts), request.carried);
    SiteCost& cost = lane().cost_of(job);
    cost[Waste::ShortBursts] += beyond_streaming + time_of(aligned - request.bursts.bytes());
    cost[Waste::Misalignment] += time_of(request.carried - aligned);
    // Atomics are there to share a line.
    if (recorder().trace()[job.ref].mode_as<AtomicMode>() == AtomicMode::None) {
      cost[Waste::Turns] += memory_.reply().turn.cycles;
    }
  }

  Pipe pipe_;
  Requester memory_;
  bool first_of_launch_ = true;
};

}  // namespace vusim::timing
