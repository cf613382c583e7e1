#include "sim/check/mask_use.h"

#include <fmt/core.h>

#include "isa/describe.h"
#include "isa/instruction_table.h"

namespace vusim::checking {

void MaskUse::write_mask(const Op& op) {
  if (op.opcode == Opcode::SetMaskCount || op.opcode == Opcode::SetMaskNorm) {
    counter_mode_ = op.opcode == Opcode::SetMaskCount ? &op : nullptr;
  } else {
    lanes_off_ = op.opcode == Opcode::SetVectorMask && op.mask != MaskBits{} ? &op : nullptr;
  }
}

void MaskUse::check_repeat(const Op& op) {
  // Copy counts its elements per repeat, and keeps its repeat count.
  if (!uses_mask(op.opcode) || op.opcode == Opcode::Copy) return;
  // A held-back instruction may run after S has left counter mode again.
  const SiteId mode_site = counter_mode_ != nullptr ? counter_mode_->site : op.mask_site;
  findings_.report(Code::IgnoredRepeat, op.site, mode_site, [&] {
    Diagnostic diagnostic = diagnose(
        Code::IgnoredRepeat, trace_, core_, op,
        fmt::format("counter mode ignores the repeat count of {}: {} works on {} elements",
                    op.repeat, name_of(op.opcode), op.mask.low),
        "leave counter mode with SetMaskNorm and ResetMask first, or drop the repeat count");
    relate(diagnostic, trace_[mode_site], "counter mode is set here");
    return diagnostic;
  });
}

void MaskUse::finish(const Statements& statements) {
  const auto report = [&](const Op& op, const char* state, const char* fix) {
    findings_.report(Code::MaskLeak, op.site, SiteId::None, [&] {
      return diagnose(
          Code::MaskLeak, trace_, core_, op,
          fmt::format("the program ends {}, as set here, and the next kernel inherits that", state),
          fix);
    });
  };
  if (counter_mode_ != nullptr && statements.written_by_user(*counter_mode_)) {
    report(*counter_mode_, "in counter mode", "end with SetMaskNorm and ResetMask");
  } else if (lanes_off_ != nullptr && statements.written_by_user(*lanes_off_)) {
    report(*lanes_off_, "with lanes off", "end with ResetMask");
  }
}

}  // namespace vusim::checking
