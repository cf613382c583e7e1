#pragma once

#include "isa/trace/dataflow.h"

namespace vusim {

// Calls `visit(Role, bool is_write, Space, ByteRange)` for all the memory that the operation
// touches: reads first, then writes. A Discard touches nothing.
template <class Visit>
void for_each_access(const Trace& trace, OpRef ref, Visit&& visit) {
  const Op& op = trace[ref];
  if (!touches_memory(op.opcode)) return;
  const auto walk = [&](Role role, bool is_write) {
    const Footprint footprint = footprint_of(op, role);
    footprint.for_each_run([&](ByteRange run) { visit(role, is_write, footprint.space, run); });
    if (!is_scattered(op, role)) return;
    for (const ByteRange run : scattered_runs(trace, ref, role)) {
      visit(role, is_write, Space::Ub, run);
    }
  };
  for (const Role role : {Role::Src0, Role::Src1, Role::Bits}) walk(role, false);
  if (reads_destination(op)) walk(Role::Dst, false);
  walk(Role::Dst, true);
}

}  // namespace vusim
