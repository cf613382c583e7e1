// MTE2 or MTE3. A transfer holds the engine until both the engine's own rate and the shared link
// have moved it, and completes a fixed latency later.
#pragma once

#include <optional>
#include <systemc>
#include <tlm>

#include "sim/chip/cost.h"
#include "sim/timing/memory_link.h"
#include "sim/timing/queued_pipe.h"

namespace vusim::timing {

class CopyEngine final : public QueuedPipe, private tlm::tlm_bw_transport_if<> {
 public:
  CopyEngine(const sc_core::sc_module_name& name, Recorder& recorder, std::size_t chip_core,
             Pipe pipe, MemoryLink& memory)
      : QueuedPipe(name, recorder, chip_core, pipe), reads_(pipe == Pipe::Mte2), cold_(reads_) {
    socket_.bind(*static_cast<tlm::tlm_bw_transport_if<>*>(this));
    tag_.initiator = memory.attach(socket_);
    transfer_.set_command(reads_ ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND);
    transfer_.set_extension(&tag_);
  }
  ~CopyEngine() override { transfer_.clear_extension(&tag_); }
  CopyEngine(const CopyEngine&) = delete;
  CopyEngine& operator=(const CopyEngine&) = delete;

 private:
  bool execute(const Ticket& ticket) override {
    const Op& op = op_of(ticket);
    const Job& job = ticket.job;
    if (carried_) return finish(op, job);
    if (bytes_moved(op) == Bytes{0}) {
      recorder().note_run(job.ref, lane().now(), lane().now());
      return true;
    }
    if (!started_) begin(job);
    if (kernel_reached(lane().now())) request(op, job);
    return false;
  }

  void start_afresh() override { cold_ = reads_; }

  void begin(const Job& job) {
    started_ = lane().now();
    lane().take_up(job.ref);
    if (!cold_) return;
    cold_ = false;
    const Cycles start_up = use(recorder().figures().gm.first_read);
    lane().stall_until(lane().now() + start_up, StallReason::Memory, job);
  }

  void request(const Op& op, const Job& job) {
    use(recorder().figures().gm.bandwidth);
    tag_.op = job.ref;
    const Bytes address = op[reads_ ? Role::Src0 : Role::Dst].address;
    transfer_.set_address(static_cast<std::uint64_t>(address.count()));
    transfer_.set_data_length(static_cast<unsigned>(bytes_moved(op).count()));
    transfer_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
    socket_->nb_transport_fw(transfer_, phase, delay);
    next_trigger(answered_);
  }

  bool finish(const Op& op, const Job& job) {
    const OpCost cost = peak_cost_of(op, recorder().figures());
    recorder().parameters_used() |= cost.parameters;
    lane().work(job, cost.working);
    lane().wait_for({*carried_, tag_.queued_behind}, StallReason::Memory, job);
    complete_after(cost.latency, job, *started_, *started_);
    started_.reset();
    carried_.reset();
    return true;
  }

  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*transfer*/,
                                     tlm::tlm_phase& /*phase*/, sc_core::sc_time& delay) override {
    carried_ = cycle_at(sc_core::sc_time_stamp() + delay);
    answered_.notify();
    return tlm::TLM_COMPLETED;
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  tlm::tlm_initiator_socket<kBusBits> socket_{"socket"};
  bool reads_;
  bool cold_;  // the first read is still to come
  TransferTag tag_;
  tlm::tlm_generic_payload transfer_;
  sc_core::sc_event answered_;
  std::optional<Cycles> started_;
  std::optional<Cycles> carried_;  // when the link is done with it, once the memory has answered
};

}  // namespace vusim::timing
