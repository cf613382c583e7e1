// The synchronisation that the vendor's compiler inserts: barriers between dependent vector
// instructions, and flag pairs wherever the scalar unit is involved.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isa/trace/trace.h"

namespace vusim {

struct Insertion {
  SiteId before = SiteId::None;
  std::string text;  // "PipeBarrier V", "SetFlag V_S; WaitFlag V_S"
  std::int64_t count = 0;
};

struct SyncedTrace {
  Trace trace;  // the new operations have `Op::inserted` set
  std::vector<Insertion> insertions;
};

// Run it after the values: a Gather's addresses are known only then. Move the trace in, and only
// the cores that gain an operation are copied.
SyncedTrace auto_sync(Trace trace);

}  // namespace vusim
