#include "sim/check/reserved_ub.h"

#include <fmt/core.h>

namespace vusim::checking {
namespace {

const Op* find_scratch_user(const Trace& trace) {
  for (const OpList& ops : trace.cores) {
    for (const Op& op : ops.stored()) {
      const bool is_select = op.opcode == Opcode::Select || op.opcode == Opcode::SelectScalar;
      if (is_select && op.mode_as<SelectBits>() == SelectBits::Advance) return &op;
    }
  }
  return nullptr;
}

}  // namespace

Diagnostics check_reserved_ub(const Trace& trace) {
  Diagnostics diagnostics;
  const Op* select = nullptr;
  for (const Buffer& buffer : trace.buffers) {
    if (buffer.space != Space::Ub || buffer.bytes.end <= kReservedUbBegin) continue;
    if (select == nullptr) select = find_scratch_user(trace);
    if (select == nullptr) break;
    const Bytes inside = buffer.bytes.end - std::max(buffer.bytes.begin, kReservedUbBegin);
    Diagnostic diagnostic = diagnose(
        Code::ReservedUb, (*trace.sites)[buffer.site],
        fmt::format(
            "{} bytes of {} lie in the top {} bytes of the UB, which Select uses as scratch",
            inside.count(), buffer.name, (kUbBytes - kReservedUbBegin).count()),
        fmt::format("keep all buffers below byte {}", kReservedUbBegin.count()));
    relate(diagnostic, trace[select->site], "the scratch is used here");
    diagnostics.push_back(std::move(diagnostic));
  }
  return diagnostics;
}

}  // namespace vusim::checking
