// Mistakes with one core's mask: `ignored-repeat` and `mask-leak`.
#pragma once

#include <optional>

#include "isa/diagnostics/findings.h"
#include "sim/check/statements.h"

namespace vusim::checking {

class MaskUse {
 public:
  MaskUse(const Trace& trace, Findings& findings) : trace_(trace), findings_(findings) {}

  void write_mask(OpRef ref, const Op& op);
  void use_mask(OpRef ref, const Op& op) {
    if (op.mask_mode == MaskMode::Counter && op.repeat > 1) check_repeat(ref);
  }
  void finish(const Statements& statements);

 private:
  void check_repeat(OpRef ref);

  const Trace& trace_;
  Findings& findings_;
  std::optional<OpRef> counter_mode_;  // the SetMaskCount in force, if any
  std::optional<OpRef> lanes_off_;     // the SetVectorMask in force, unless it enables every lane
};

}  // namespace vusim::checking
