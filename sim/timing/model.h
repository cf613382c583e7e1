// The chip in SystemC. Each core is
//
//   scalar unit ─┬─ queue ─► vector pipe ─► Unified Buffer
//                ├─ queue ─► MTE2 ─┬─ TLM-2.0 ─► interconnect ─► L2 cache ─► HBM
//                ├─ queue ─► MTE3 ─┤             (shared by all cores)
//                └─► data cache ───┘
//
// with event flags between its four pipes. docs/timing.md has the rules and what they leave out.
#pragma once

#include "isa/numbers/units.h"
#include "sim/timing/recorder.h"

namespace vusim::timing {

// Builds the modules that the recorder's trace needs, runs them, and gives the kernel's last cycle.
Cycles run_model(Recorder& recorder);

}  // namespace vusim::timing
