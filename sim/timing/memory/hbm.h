// HBM: one link for all cores. Writes take longer than reads, and go ahead of them.
#pragma once

#include "sim/timing/memory/link.h"
#include "sim/timing/memory/sockets.h"

namespace vusim::timing {

class Hbm final : public Target {
 public:
  Hbm(const sc_core::sc_module_name& name, Recorder& recorder)
      : Target(name), recorder_(recorder) {}

 private:
  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& transfer, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& delay) override {
    const ChipFigures::Gm& gm = recorder_.figures().gm;
    const Clock& clock = recorder_.clock();
    TransferTag& tag = tag_of(transfer);
    double cycles = cycles_for(Bytes{transfer.get_data_length()}, recorder_.use(gm.bandwidth));
    if (transfer.is_write()) cycles *= recorder_.use(gm.write_back_cost);
    Moment carried = all_.book(clock.now(), cycles, tag.request.op);
    if (transfer.is_write()) carried = writes_.book(clock.now(), cycles, tag.request.op);
    tag.reply.queued_behind = carried.cause;
    delay = clock.delay_until(carried.time);
    transfer.set_response_status(tlm::TLM_OK_RESPONSE);
    return tlm::TLM_COMPLETED;
  }

  Recorder& recorder_;
  Link all_;
  Link writes_;
};

}  // namespace vusim::timing
