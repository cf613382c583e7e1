// Global memory, as the copy engines of all cores reach it: through TLM-2.0 sockets and over one
// link, which serves whole transfers first come, first served. Transactions carry no data.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <systemc>
#include <tlm>
#include <vector>

#include "sim/timing/kernel.h"
#include "sim/timing/lane.h"

namespace vusim::timing {

// Who asks, and in the response who was ahead.
struct TransferTag final : tlm::tlm_extension<TransferTag> {
  int initiator = 0;  // in order of binding, which also decides ties
  OpRef op;
  std::optional<OpRef> queued_behind;

  [[nodiscard]] tlm_extension_base* clone() const override { return new TransferTag(*this); }
  void copy_from(const tlm_extension_base& other) override {
    *this = static_cast<const TransferTag&>(other);
  }
};

inline constexpr unsigned kBusBits = 32;
inline constexpr int kAnyNumberOfInitiators = 0;

class MemoryLink final : public sc_core::sc_module, private tlm::tlm_fw_transport_if<> {
 public:
  tlm::tlm_target_socket<kBusBits, tlm::tlm_base_protocol_types, kAnyNumberOfInitiators> socket{
      "socket"};

  SC_HAS_PROCESS(MemoryLink);
  MemoryLink(const sc_core::sc_module_name& name, double bytes_per_cycle)
      : sc_module(name), bytes_per_cycle_(bytes_per_cycle) {
    socket.bind(*static_cast<tlm::tlm_fw_transport_if<>*>(this));
    SC_METHOD(arbitrate);
    sensitive << requested_;
    dont_initialize();
  }

  // Gives the value for `TransferTag::initiator`.
  int attach(tlm::tlm_initiator_socket<kBusBits>& initiator) {
    initiator.bind(socket);
    return initiators_++;
  }

 private:
  static TransferTag& tag_of(const tlm::tlm_generic_payload* transfer) {
    return *transfer->get_extension<TransferTag>();
  }

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& transfer, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    requests_.push_back(&transfer);
    requested_.notify(half_cycle());
    return tlm::TLM_ACCEPTED;
  }

  // Answers each of this cycle's requests with the time at which the link will have carried it.
  void arbitrate() {
    const auto now = static_cast<double>(cycle_at(sc_core::sc_time_stamp()).count());
    std::ranges::sort(requests_, {}, [](const auto* request) { return tag_of(request).initiator; });
    for (tlm::tlm_generic_payload* transfer : requests_) {
      TransferTag& tag = tag_of(transfer);
      tag.queued_behind = free_at_ > now ? last_served_ : std::nullopt;
      last_served_ = tag.op;
      free_at_ = std::max(free_at_, now) + transfer->get_data_length() / bytes_per_cycle_;
      const Cycles carried{static_cast<std::int64_t>(std::max(std::ceil(free_at_), now + 1))};
      sc_core::sc_time delay = kernel_time_of(carried) - sc_core::sc_time_stamp();
      tlm::tlm_phase phase = tlm::BEGIN_RESP;
      transfer->set_response_status(tlm::TLM_OK_RESPONSE);
      socket[tag.initiator]->nb_transport_bw(*transfer, phase, delay);
    }
    requests_.clear();
  }

  // The model has no threads to block and no data to give access to.
  void b_transport(tlm::tlm_generic_payload& transfer, sc_core::sc_time& /*delay*/) override {
    transfer.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
  }
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*transfer*/, tlm::tlm_dmi& /*dmi*/) override {
    return false;
  }
  unsigned transport_dbg(tlm::tlm_generic_payload& /*transfer*/) override { return 0; }

  double bytes_per_cycle_;
  int initiators_ = 0;
  std::vector<tlm::tlm_generic_payload*> requests_;
  sc_core::sc_event requested_;
  double free_at_ = 0;  // in cycles; many small transfers fit in one
  std::optional<OpRef> last_served_;
};

}  // namespace vusim::timing
