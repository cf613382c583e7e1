#include "sim/check/mask_use.h"

#include <fmt/core.h>

#include "isa/table/instruction_table.h"
#include "isa/trace/describe.h"

namespace vusim::checking {

void MaskUse::write_mask(OpRef ref, const Op& op) {
  if (op.opcode == Opcode::SetMaskCount || op.opcode == Opcode::SetMaskNorm) {
    counter_mode_ = op.opcode == Opcode::SetMaskCount ? std::optional(ref) : std::nullopt;
  } else {
    const bool has_lanes_off = op.opcode == Opcode::SetVectorMask && op.mask != MaskBits{};
    lanes_off_ = has_lanes_off ? std::optional(ref) : std::nullopt;
  }
}

void MaskUse::check_repeat(OpRef ref) {
  const Op& op = trace_[ref];
  if (!uses_mask(op.opcode) || counts_per_repeat(op.opcode)) return;
  // A held-back instruction may run after S has left counter mode again.
  const SiteId mode_site = counter_mode_ ? trace_[*counter_mode_].site : op.mask_site;
  findings_.report(Code::IgnoredRepeat, op.site, mode_site, [&] {
    Diagnostic diagnostic = diagnose(
        Code::IgnoredRepeat, trace_, trace_.issued(ref),
        fmt::format("counter mode ignores the repeat count of {}: {} works on {} elements",
                    op.repeat, name_of(op.opcode), op.mask.low),
        "leave counter mode with SetMaskNorm and ResetMask first, or drop the repeat count");
    relate(diagnostic, trace_[mode_site], "counter mode is set here");
    return diagnostic;
  });
}

void MaskUse::finish(const Statements& statements) {
  const auto report = [&](OpRef ref, const char* state, const char* fix) {
    findings_.report(Code::MaskLeak, trace_[ref].site, SiteId::None, [&] {
      return diagnose(
          Code::MaskLeak, trace_, trace_.issued(ref),
          fmt::format("the program ends {}, as set here, and the next kernel inherits that", state),
          fix);
    });
  };
  if (counter_mode_ && statements.written_by_user(trace_[*counter_mode_])) {
    report(*counter_mode_, "in counter mode", "end with SetMaskNorm and ResetMask");
  } else if (lanes_off_ && statements.written_by_user(trace_[*lanes_off_])) {
    report(*lanes_off_, "with lanes off", "end with ResetMask");
  }
}

}  // namespace vusim::checking
