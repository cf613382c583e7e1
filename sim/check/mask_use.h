// Mistakes with one core's mask: `ignored-repeat` and `mask-leak`.
#pragma once

#include "isa/findings.h"
#include "sim/check/statements.h"

namespace vusim::checking {

class MaskUse {
 public:
  MaskUse(const Trace& trace, CoreIndex core, Findings& findings)
      : trace_(trace), core_(core), findings_(findings) {}

  void write_mask(const Op& op);
  void use_mask(const Op& op) {
    if (op.mask_mode == MaskMode::Counter && op.repeat > 1) check_repeat(op);
  }
  void finish(const Statements& statements);

 private:
  void check_repeat(const Op& op);

  const Trace& trace_;
  CoreIndex core_;
  Findings& findings_;
  const Op* counter_mode_ = nullptr;  // the SetMaskCount in force, if any
  const Op* lanes_off_ = nullptr;     // the SetVectorMask in force, unless it enables every lane
};

}  // namespace vusim::checking
