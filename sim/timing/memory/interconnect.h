// Between the cores and the L2 cache. It puts each cycle's requests in order, makes cores take
// turns at a line, and has one port for each core, which its MTE2 and MTE3 share.
#pragma once

#include <algorithm>
#include <vector>

#include "sim/timing/memory/l2_cache.h"
#include "sim/timing/memory/line_turns.h"

namespace vusim::timing {

class Interconnect final : public Target {
 public:
  SC_HAS_PROCESS(Interconnect);
  Interconnect(const sc_core::sc_module_name& name, Recorder& recorder, L2Cache& cache)
      : Target(name),
        recorder_(recorder),
        figures_(recorder.figures()),
        clock_(recorder.clock()),
        cache_(cache),
        to_cache_(cache),
        turns_(figures_.l2.slices.value),
        ports_(recorder.chip_cores()) {
    SC_METHOD(arbitrate);
    sensitive << requested_ << started_up_;
    dont_initialize();
  }

 private:
  using Transfer = tlm::tlm_generic_payload;

  struct Port {
    Link link;
    // The core's latest read that had to go to HBM.
    Cycles read_end;
    double read_cycles_per_byte = 0;
  };
  struct StartUp {
    Cycles end;
    Transfer* transfer;
  };

  tlm::tlm_sync_enum nb_transport_fw(Transfer& transfer, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    requests_.push_back(&transfer);
    requested_.notify(clock_.half_cycle());
    return tlm::TLM_ACCEPTED;
  }

  void arbitrate() {
    const Cycles now = clock_.now();
    std::erase_if(requests_, [&](Transfer* transfer) { return must_start_up(*transfer, now); });
    while (!starting_.empty() && starting_.front().end <= now) {
      requests_.push_back(starting_.front().transfer);
      starting_.erase(starting_.begin());
    }
    if (!starting_.empty()) started_up_.notify(clock_.time_of(starting_.front().end - now));
    std::ranges::sort(requests_, {}, [](const Transfer* one) { return tag_of(*one).initiator; });
    for (Transfer* transfer : requests_) serve(*transfer, now);
    requests_.clear();
  }

  bool must_start_up(Transfer& transfer, Cycles now) {
    TransferTag& tag = tag_of(transfer);
    if (!tag.request.starts_up || cache_.holds(tag.request.bursts.address)) return false;
    tag.reply.start_up = recorder_.use(figures_.gm.first_read);
    starting_.push_back({now + tag.reply.start_up, &transfer});
    return true;
  }

  void serve(Transfer& transfer, Cycles now) {
    TransferTag& tag = tag_of(transfer);
    const Request& request = tag.request;
    if (request.takes_turns) {
      const Charge turn =
          recorder_.charge(request.reads() ? figures_.l2.read_turn : figures_.l2.write_turn);
      tag.reply.turn = {turns_.take(now, tag.core, request.bursts, turn.cycles) - now,
                        turn.parameter};
    }
    Cycles carried = clock_.cycle_at(sc_core::sc_time_stamp() + to_cache_.send(transfer));
    if (request.pipe != Pipe::S) carried = cross_port(tag, now, carried);
    respond(transfer, clock_.delay_until(std::max(carried, now + Cycles{1})));
  }

  Cycles cross_port(TransferTag& tag, Cycles now, Cycles carried) {
    Port& port = ports_[tag.core];
    const Request& request = tag.request;
    const auto hold_until = [&](const Moment& moment, ParameterIndex link) {
      if (moment.time <= carried) return;
      carried = moment.time;
      tag.reply.slowest_link = link;
      tag.reply.queued_behind = moment.cause;
    };
    if (tag.reply.missed > Bytes{0}) {
      port.read_end = carried;
      port.read_cycles_per_byte = static_cast<double>((carried - now).count()) /
                                  static_cast<double>(request.carried.count());
    } else if (!request.reads() && port.read_end > now) {
      hold_until({end_beside_read(port, request.carried, now)}, figures_.gm.bandwidth.parameter);
    }
    const Figure<double>& rate = request.reads() ? faster_read_rate() : figures_.gm.write_rate;
    hold_until(port.link.book(now, cycles_for(request.carried, rate.value), request.op),
               rate.parameter);
    return carried;
  }

  // What does not fit in flight at once moves in step with the read, for as long as that lasts.
  Cycles end_beside_read(const Port& port, Bytes written, Cycles now) {
    const Bytes rest = written - kKibibyte * recorder_.use(figures_.gm.in_flight);
    const double cycles = static_cast<double>(rest.count()) * port.read_cycles_per_byte;
    return std::min(port.read_end, now + Cycles{static_cast<std::int64_t>(cycles)});
  }

  [[nodiscard]] const Figure<double>& faster_read_rate() const {
    return figures_.gm.read_rate.value > figures_.l2.read_rate.value ? figures_.gm.read_rate
                                                                     : figures_.l2.read_rate;
  }

  Recorder& recorder_;
  const ChipFigures& figures_;
  const Clock& clock_;
  L2Cache& cache_;
  Downstream to_cache_;
  LineTurns turns_;
  std::vector<Port> ports_;
  std::vector<Transfer*> requests_;  // of this cycle
  std::vector<StartUp> starting_;    // in time order
  sc_core::sc_event requested_;
  sc_core::sc_event started_up_;
};

}  // namespace vusim::timing
