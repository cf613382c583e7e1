// One vector core as a SystemC module, to bind to a memory of your own.
//
//   vusim::VectorCore core("core", vusim::api::Program::from_file("scale.vasm"));
//   core.socket.bind(memory.socket);
//   sc_core::sc_start();
//   std::cout << core.run().cycles << '\n';
//
// It starts at time 0, and its clock is the chip profile's, rounded to SystemC's time resolution.
// Each burst of a copy, and each line that the scalar unit's data cache fetches, is one
// `b_transport` of the base protocol, at its address in `gm`. A pipe's calls follow one another,
// and hold it for as long as the memory waits or annotates, or else for the engine's own time.
// vusim's L2 cache and HBM are not in the way. Scalar stores are written after the last cycle.
//
// Values are computed when the simulation starts. An input in `gm` is read from the memory then, by
// `transport_dbg`; where the memory does not answer that, it is what the program or `options` says.
// A write carries what its bytes of a declared buffer hold at the end, and zeros for other bytes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <systemc>
#include <tlm>

#include "vusim/vusim.h"

namespace vusim {

class VectorCore : public sc_core::sc_module {
 public:
  tlm::tlm_initiator_socket<> socket;

  // It does the part of a program of assembly that has `CORE` equal to `core`. Its SyncAlls wait
  // for nobody.
  VectorCore(const sc_core::sc_module_name& name, const api::Program& program,
             const api::Options& options = {}, unsigned core = 0);
  ~VectorCore() override;
  VectorCore(const VectorCore&) = delete;
  VectorCore& operator=(const VectorCore&) = delete;

  [[nodiscard]] const char* kind() const override { return "vusim::VectorCore"; }
  // Of a buffer in `gm`.
  [[nodiscard]] std::optional<std::uint64_t> address_of(const std::string& buffer) const;
  // When all its pipes have drained; at time 0 if errors keep the program from running.
  [[nodiscard]] const sc_core::sc_event& finished() const;
  // Until then, its cycles are those with vusim's own memory.
  [[nodiscard]] const api::Run& run() const;

 private:
  void start_of_simulation() override;

  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace vusim
