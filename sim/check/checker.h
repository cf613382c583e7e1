// Proves from a trace that no legal order of the pipes could give other values, and that no result
// depends on bytes that nothing wrote. It does not look at time.
#pragma once

#include <cstdint>
#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "isa/trace/trace.h"

namespace vusim {

// A C++ kernel declares no outputs and may branch on what it reads, so its rules differ.
enum class FrontEnd : std::uint8_t { Assembly, Cpp };

struct CheckReport {
  Diagnostics diagnostics;
  // Lines whose barriers order nothing. `simulate` reports them, since it can tell their cost.
  std::vector<SiteId> redundant_barriers;
};

CheckReport check_trace(const Trace& trace, FrontEnd front_end = FrontEnd::Assembly);

}  // namespace vusim
