// The two ends of a TLM-2.0 transaction in the memory system. Transactions carry no data.
#pragma once

#include <optional>
#include <systemc>
#include <tlm>

#include <utility>
#include "isa/trace/trace.h"
#include "sim/chip/transfer.h"

namespace vusim::timing {

struct Request {
  OpRef op;
  Pipe pipe = Pipe::Mte2;
  Bursts bursts;
  Bytes carried;
  CacheUse cache = CacheUse::On;
  bool starts_up = false;  // a core's first read of a launch, in a cold run
  bool takes_turns = true;

  [[nodiscard]] bool reads() const { return pipe != Pipe::Mte3; }
};

// The response's own time is when the memory has carried the last byte.
struct Reply {
  Cycles start_up;  // these two pass before the first byte moves
  Charge turn;
  Bytes missed;                        // the part of a read that came from HBM
  ParameterIndex slowest_link = 0;     // what decided the response's time
  std::optional<OpRef> queued_behind;  // on that link
  Charge latency;                      // from the last byte to completion
};

struct TransferTag final : tlm::tlm_extension<TransferTag> {
  int initiator = 0;  // in order of binding, which also decides ties
  std::size_t core = 0;
  Request request;
  Reply reply;

  [[nodiscard]] tlm_extension_base* clone() const override { return new TransferTag(*this); }
  void copy_from(const tlm_extension_base& other) override {
    *this = static_cast<const TransferTag&>(other);
  }
};

inline TransferTag& tag_of(const tlm::tlm_generic_payload& transfer) {
  return *transfer.get_extension<TransferTag>();
}

inline constexpr unsigned kBusBits = 32;
inline constexpr int kAnyNumberOfInitiators = 0;

// A module that serves `nb_transport_fw`. The model has no threads to block and no data to give.
class Target : public sc_core::sc_module, public tlm::tlm_fw_transport_if<> {
 public:
  // Gives the initiator's index among those bound.
  int attach(tlm::tlm_initiator_socket<kBusBits>& initiator) {
    initiator.bind(socket_);
    return initiators_++;
  }

 protected:
  explicit Target(const sc_core::sc_module_name& name) : sc_module(name) {
    socket_.bind(*static_cast<tlm::tlm_fw_transport_if<>*>(this));
  }

  // For a transaction that was only accepted.
  void respond(tlm::tlm_generic_payload& transfer, sc_core::sc_time delay) {
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    transfer.set_response_status(tlm::TLM_OK_RESPONSE);
    socket_[tag_of(transfer).initiator]->nb_transport_bw(transfer, phase, delay);
  }

 private:
  void b_transport(tlm::tlm_generic_payload& transfer, sc_core::sc_time& /*delay*/) override {
    transfer.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
  }
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*transfer*/, tlm::tlm_dmi& /*dmi*/) override {
    return false;
  }
  unsigned transport_dbg(tlm::tlm_generic_payload& /*transfer*/) override { return 0; }

  tlm::tlm_target_socket<kBusBits, tlm::tlm_base_protocol_types, kAnyNumberOfInitiators,
                         sc_core::SC_ZERO_OR_MORE_BOUND>
      socket_{"socket"};
  int initiators_ = 0;
};

// A module's socket towards a target that completes every transaction at once.
class Downstream : public tlm::tlm_bw_transport_if<> {
 public:
  explicit Downstream(Target& target) {
    socket_.bind(*static_cast<tlm::tlm_bw_transport_if<>*>(this));
    index_ = target.attach(socket_);
  }

  // Gives how long the target takes over it.
  sc_core::sc_time send(tlm::tlm_generic_payload& transfer) {
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
    transfer.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    socket_->nb_transport_fw(transfer, phase, delay);
    return delay;
  }

 protected:
  [[nodiscard]] int index() const { return index_; }

 private:
  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*transfer*/,
                                     tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return tlm::TLM_COMPLETED;
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  tlm::tlm_initiator_socket<kBusBits> socket_{"to_memory"};
  int index_ = 0;
};

// A pipe's socket, with one request on its way at a time.
class Requester final : public Downstream {
 public:
  Requester(Target& memory, std::size_t chip_core) : Downstream(memory) {
    tag_.initiator = index();
    tag_.core = chip_core;
    transfer_.set_extension(&tag_);
  }
  ~Requester() override { transfer_.clear_extension(&tag_); }
  Requester(const Requester&) = delete;
  Requester& operator=(const Requester&) = delete;

  // The calling method will run again when the memory has answered.
  void ask(const Request& request) {
    tag_.request = request;
    tag_.reply = {};
    transfer_.set_command(request.reads() ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND);
    transfer_.set_address(static_cast<std::uint64_t>(request.bursts.address.count()));
    transfer_.set_data_length(static_cast<unsigned>(request.carried.count()));
    send(transfer_);
    sc_core::next_trigger(answered_);
  }

  // Once for each request: when the memory will have carried it.
  std::optional<sc_core::sc_time> take_answer() { return std::exchange(answer_, std::nullopt); }
  [[nodiscard]] const Request& request() const { return tag_.request; }
  [[nodiscard]] const Reply& reply() const { return tag_.reply; }

 private:
  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*transfer*/,
                                     tlm::tlm_phase& /*phase*/, sc_core::sc_time& delay) override {
    answer_ = sc_core::sc_time_stamp() + delay;
    answered_.notify();
    return tlm::TLM_COMPLETED;
  }

  TransferTag tag_;
  tlm::tlm_generic_payload transfer_;
  sc_core::sc_event answered_;
  std::optional<sc_core::sc_time> answer_;
};

}  // namespace vusim::timing
