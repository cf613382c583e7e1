// A timeline as a VCD waveform, written by SystemC's own tracing.
#pragma once

#include <string>

#include "sim/timing/timing.h"

namespace vusim::timing {

// Each pipe of each core has the source line at its head, a `working` wire and a wire for each
// reason for which it ever stalls. One nanosecond stands for one cycle. SystemC writes only to a
// file, so this gives nothing if no temporary folder can be made.
std::string waveform_of(const Timeline& timeline, const Trace& trace, Cycles end);

}  // namespace vusim::timing
