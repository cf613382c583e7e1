// `uninitialised`: follows bytes that nothing wrote, and reports them only where they matter.
// Reading garbage is legal; an output, an address or a C++ scalar that depends on it is not.
#pragma once

#include <array>
#include <string>
#include <vector>

#include <bitset>
#include "isa/diagnostics/findings.h"
#include "sim/check/undefined_flow.h"

namespace vusim::checking {

class Initialisation {
 public:
  // One core's share of the state.
  struct Core {
    UndefinedBytes ub;
    std::array<Origin, kLatchCount> latches{Origin::Unread, Origin::Unread, Origin::Unread,
                                            Origin::Unread};
    std::array<Origin, kScalarRegisters> registers{};
    std::bitset<kScalarRegisters> written_registers;
    // By the number of the write: a pipe that is held back uses the value it was dispatched with.
    std::vector<Origin> register_writes;

    Origin& operator[](Storage reg) { return latches[latch_index(reg)]; }
  };

  Initialisation(const Trace& trace, Findings& findings);

  [[nodiscard]] Core new_core() const { return {initial_ub_}; }
  // Operations come in `Trace::order`.
  void access(Core& core, const Step& step);
  // Whether the step, which has just written gm, wrote undefined bytes.
  [[nodiscard]] bool left_garbage(const Step& step) const;
  void compute_scalar(Core& core, OpRef ref);
  void discard(Core& core, const Op& op);
  // `ub` is that of core 0.
  void finish(const UndefinedBytes& ub);

 private:
  // The first read of some undefined bytes, through one operand.
  struct FirstRead {
    OpRef ref;
    Access access;  // from the lowest of them to the highest
    Bytes size;     // less than that if there are defined bytes between
  };

  UndefinedInputs find_undefined_inputs(Core& core, const Step& step);
  void note_first_read(const Step& step, const Access& part, Origin& origin);
  Origin origin_read(Core& core, const Step& step, const UndefinedInputs& inputs, Role role);
  void read_scalar(Core& core, const Step& step, const UndefinedInputs& inputs);
  void check_output(const Buffer& buffer, const UndefinedBytes& memory);
  void check_left_in_gm();
  void report_unwritten_register(OpRef ref, int index);

  [[nodiscard]] const FirstRead& first_read(Origin origin) const;
  [[nodiscard]] Diagnostic diagnose_read(Origin origin, const std::string& consequence) const;
  void report_use(Origin origin, const Op& user, std::string_view what);

  const Trace& trace_;
  Findings& findings_;
  UndefinedBytes initial_ub_;
  UndefinedBytes gm_;
  ChunkedVector<FirstRead> first_reads_;  // by origin
};

}  // namespace vusim::checking
