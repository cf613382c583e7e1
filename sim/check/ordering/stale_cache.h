// `stale-cache`. S reaches gm through a cache of its own core, which nothing keeps coherent: a line
// is fetched whole at its first use, and written back whole when it is cleaned or the launch ends.
// So whatever else touches a line while a core holds it may miss that core's stores, be overwritten
// by its old bytes, or go unseen by it.
//
// Assembly cannot clean, so there each access holds its line only for itself.
#pragma once

#include "isa/diagnostics/findings.h"
#include "sim/check/ordering/polled_order.h"

namespace vusim::checking {

// `polled` has seen the whole trace.
void check_stale_cache(const Trace& trace, const PolledOrder& polled, Findings& findings);

}  // namespace vusim::checking
