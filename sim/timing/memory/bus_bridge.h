// Stands in for the chip's memory system, and passes a core's transfers on to any TLM-2.0 target:
// burst by burst, with data, by blocking transport.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sim/timing/memory/sockets.h"
#include "sim/timing/recorder.h"

namespace vusim::timing {

inline void describe(tlm::tlm_generic_payload& payload, tlm::tlm_command command, Bytes address,
                     std::span<std::byte> data) {
  payload.set_command(command);
  payload.set_address(static_cast<std::uint64_t>(address.count()));
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(data.data()));
  payload.set_data_length(static_cast<unsigned>(data.size()));
  payload.set_streaming_width(static_cast<unsigned>(data.size()));
}

class BusBridge final : public Target {
 public:
  using WrittenData = std::function<void(Bytes address, std::span<std::byte> into)>;

  tlm_utils::simple_initiator_socket<BusBridge> bus{"bus"};

  SC_HAS_PROCESS(BusBridge);
  BusBridge(const sc_core::sc_module_name& name, const Recorder& recorder, WrittenData written)
      : Target(name), recorder_(recorder), written_(std::move(written)) {
    SC_THREAD(serve_scalar);
    SC_THREAD(serve_reads);
    SC_THREAD(serve_writes);
    SC_THREAD(write_back);
  }

  // The model's data cache is never written back, so its stores go out when the core has ended.
  void flush(std::vector<ByteRange> stores, std::function<void()> then) {
    stores_ = std::move(stores);
    flushed_ = std::move(then);
    flush_asked_.notify(sc_core::SC_ZERO_TIME);
  }

 private:
  struct Channel {
    tlm::tlm_generic_payload* transfer = nullptr;
    sc_core::sc_event requested;
  };

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& transfer, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    Channel& channel = channels_[index_of(tag_of(transfer).request.pipe)];
    channel.transfer = &transfer;
    channel.requested.notify(sc_core::SC_ZERO_TIME);
    return tlm::TLM_ACCEPTED;
  }

  void serve_scalar() { serve(Pipe::S); }
  void serve_reads() { serve(Pipe::Mte2); }
  void serve_writes() { serve(Pipe::Mte3); }

  void serve(Pipe pipe) {
    Channel& channel = channels_[index_of(pipe)];
    for (;;) {
      wait(channel.requested);
      TransferTag& tag = tag_of(*channel.transfer);
      sc_core::sc_time delay;
      for (std::int64_t index = 0; index < tag.request.bursts.count; ++index) {
        pass_on(tag.request.bursts[index], tag.request.reads(), delay);
      }
      tag.reply.slowest_link = recorder_.figures().gm.bandwidth.parameter;
      // Up to the next edge of the clock.
      const sc_core::sc_time cycle = recorder_.clock().time_of(Cycles{1});
      respond(*channel.transfer, delay + cycle - sc_core::sc_get_time_resolution());
    }
  }

  void write_back() {
    wait(flush_asked_);
    sc_core::sc_time delay;
    for (const ByteRange store : stores_) pass_on(store, false, delay);
    flushed_();
  }

  void pass_on(ByteRange burst, bool reads, sc_core::sc_time& delay) {
    std::vector<std::byte> data(static_cast<std::size_t>(burst.size().count()));
    if (!reads) written_(burst.begin, data);
    tlm::tlm_generic_payload payload;
    describe(payload, reads ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND, burst.begin, data);
    bus->b_transport(payload, delay);
    if (!payload.is_response_error()) return;
    const std::string message = std::string(name()) + ": the memory answers " +
                                payload.get_response_string() + " at address " +
                                std::to_string(burst.begin.count());
    SC_REPORT_ERROR("vusim", message.c_str());
  }

  const Recorder& recorder_;
  WrittenData written_;
  std::array<Channel, kPipeCount> channels_;
  sc_core::sc_event flush_asked_;
  std::vector<ByteRange> stores_;
  std::function<void()> flushed_;
};

}  // namespace vusim::timing
