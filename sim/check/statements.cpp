#include "sim/check/statements.h"

namespace vusim::checking {

Statements::Statements(const Trace& trace) {
  if (trace.front_end == FrontEnd::Assembly) return;
  calls_.resize(trace.sites->size());
  trace.for_each_op([&](OpRef, const Op& op) {
    const bool plain = op.opcode == Opcode::PipeBarrier || is_mask_write(op.opcode);
    if (!plain && op.site != SiteId::None) calls_[static_cast<std::size_t>(op.site)] = true;
  });
}

}  // namespace vusim::checking
