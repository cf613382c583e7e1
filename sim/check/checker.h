// Proves from a trace that no legal order of the pipes could give other values, and that no result
// depends on bytes that nothing wrote. It does not look at time.
#pragma once

#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "isa/trace/trace.h"

namespace vusim {

struct CheckReport {
  Diagnostics diagnostics;
  // Lines whose barriers order nothing. `simulate` reports them, since it can tell their cost.
  std::vector<SiteId> redundant_barriers;
};

CheckReport check_trace(const Trace& trace);

// `first` is the address of the first of the `unwritten` bytes.
Diagnostic describe_unwritten(const Trace& trace, const Buffer& output, Bytes unwritten,
                              Bytes first);

}  // namespace vusim
