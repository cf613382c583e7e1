// The L2 cache, which all cores share. Hits and writes end here; misses, what is replaced while
// dirty, and transfers that bypass it go on to HBM.
#pragma once

#include <algorithm>

#include "sim/timing/memory/cache_contents.h"
#include "sim/timing/memory/link.h"
#include "sim/timing/memory/sockets.h"

namespace vusim::timing {

class L2Cache final : public Target {
 public:
  L2Cache(const sc_core::sc_module_name& name, Recorder& recorder, Target& hbm)
      : Target(name), recorder_(recorder), hbm_(hbm), contents_(recorder.figures()) {
    if (recorder.options().warm) contents_.warm_up(recorder.trace());
  }

  [[nodiscard]] bool holds(Bytes address) { return contents_.holds(address); }

 private:
  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& transfer, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& delay) override {
    const ChipFigures& figures = recorder_.figures();
    const Request& request = tag_of(transfer).request;
    Reply& reply = tag_of(transfer).reply;
    const Routes routes = route(request);
    if (request.reads()) reply.missed = routes.from_hbm;
    const Figure<Cycles>& read_latency =
        reply.missed == Bytes{0} ? figures.l2.read_latency : figures.gm.read_latency;
    reply.latency = recorder_.charge(request.reads() ? read_latency : figures.gm.write_latency);

    reply.slowest_link = figures.gm.bandwidth.parameter;
    delay = pass_on(transfer, tlm::TLM_WRITE_COMMAND, routes.to_hbm);
    delay = std::max(delay, pass_on(transfer, tlm::TLM_READ_COMMAND, routes.from_hbm));
    if (routes.here > Bytes{0}) {
      const double cycles = cycles_for(routes.here, recorder_.use(figures.l2.bandwidth));
      const Moment carried = link_.book(recorder_.clock().now(), cycles, request.op);
      if (recorder_.clock().delay_until(carried.time) > delay) {
        delay = recorder_.clock().delay_until(carried.time);
        reply.slowest_link = figures.l2.bandwidth.parameter;
        reply.queued_behind = carried.cause;
      }
    }
    transfer.set_response_status(tlm::TLM_OK_RESPONSE);
    return tlm::TLM_COMPLETED;
  }

  struct Routes {
    Bytes here;
    Bytes from_hbm;
    Bytes to_hbm;
  };

  Routes route(const Request& request) {
    const Bytes all = request.carried;
    if (request.cache == CacheUse::Off) {
      if (!request.reads()) return {.to_hbm = all};
      recorder_.note_l2_read(all, all);
      return {.from_hbm = all};
    }
    const CacheContents::Outcome outcome = contents_.access(request.bursts, !request.reads());
    if (!request.reads()) return {.here = all, .to_hbm = outcome.written_back};
    recorder_.note_l2_read(outcome.touched, outcome.absent);
    // What a transfer carries beyond its own bytes comes from where they do.
    const Bytes own = std::min(request.bursts.bytes(), outcome.touched);
    const Bytes share = outcome.absent >= own ? all : all * outcome.absent.count() / own.count();
    const Bytes missed = std::min(share, most_missed(request.bursts));
    return {all - missed, missed, outcome.written_back};
  }

  sc_core::sc_time pass_on(tlm::tlm_generic_payload& transfer, tlm::tlm_command command,
                           Bytes bytes) {
    if (bytes == Bytes{0}) return sc_core::SC_ZERO_TIME;
    onward_.set_command(command);
    onward_.set_address(transfer.get_address());
    onward_.set_data_length(static_cast<unsigned>(bytes.count()));
    onward_.set_extension(&tag_of(transfer));
    const sc_core::sc_time delay = hbm_.send(onward_);
    onward_.clear_extension<TransferTag>();
    return delay;
  }

  Recorder& recorder_;
  Downstream hbm_;
  tlm::tlm_generic_payload onward_;
  CacheContents contents_;
  Link link_;
};

}  // namespace vusim::timing
