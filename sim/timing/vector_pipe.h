// V and the banked Unified Buffer that it reads and writes.
#pragma once

#include <optional>
#include <systemc>

#include "isa/table/op_memo.h"
#include "sim/chip/bank_conflicts.h"
#include "sim/chip/cost.h"
#include "sim/timing/queued_pipe.h"

namespace vusim::timing {

// Only V contends for the banks: conflicts with the copy engines are not modelled.
class UnifiedBuffer final : public sc_core::sc_interface {
 public:
  explicit UnifiedBuffer(const ChipFigures& figures) : figures_(figures) {}

  // How much longer than at the peak rate the banks take to serve an instruction.
  [[nodiscard]] Cycles serve(const Op& op) const { return bank_conflict_cycles(op, figures_); }

 private:
  const ChipFigures& figures_;
};

// It shares nothing with other pipes but flags, which carry their times, so it may run ahead of the
// SystemC kernel's clock.
class VectorPipe final : public QueuedPipe {
 public:
  sc_core::sc_port<UnifiedBuffer> buffer{"buffer"};

  VectorPipe(const sc_core::sc_module_name& name, Recorder& recorder, std::size_t chip_core)
      : QueuedPipe(name, recorder, chip_core, Pipe::V) {}

 private:
  bool execute(const Ticket& ticket) override {
    const Job& job = ticket.job;
    if (is_mask_write(ticket.opcode)) {
      mask_write_ = job;
      recorder().note_run(job.ref, lane().now(), lane().now());
      return true;
    }
    lane().take_up(job.ref);
    lane().hold({next_start_ - lane().now(), interval_parameter_}, StallReason::Issue, job);

    const Cycles in_flight_since = lane().now();
    pay_for_mask_writes(job);
    const Cycles started = lane().now();
    const Op& op = op_of(ticket);
    const OpCost& cost = costs_.of(op, [&](OpCost& fresh) {
      fresh = peak_cost_of(op, recorder().figures());
      fresh.conflicts = buffer->serve(op);
    });
    recorder().parameters_used() |= cost.parameters;
    lane().work(job, {cost.working, cost.working_parameter});
    lane().hold({cost.conflicts, cost.working_parameter}, StallReason::BankConflict, job);
    next_start_ = started + cost.start_interval;
    interval_parameter_ = cost.interval_parameter;
    complete_after({cost.latency, cost.latency_parameter}, job, in_flight_since, started);
    return true;
  }

  void start_afresh() override {
    next_start_ = {};
    mask_write_.reset();
  }

  // A run of writes costs one delay, which the last of them bears.
  void pay_for_mask_writes(const Job& job) {
    if (!mask_write_) return;
    const Charge delay = recorder().charge(recorder().figures().vector.mask_delay);
    if (lane().hold(delay, StallReason::Mask, *mask_write_)) {
      recorder().note_mask_delay(job.ref, mask_write_->ref);
    }
    mask_write_.reset();
  }

  OpMemo<OpCost> costs_;
  Cycles next_start_;
  ParameterIndex interval_parameter_ = 0;  // that decides it
  std::optional<Job> mask_write_;          // the last since the previous instruction
};

}  // namespace vusim::timing
