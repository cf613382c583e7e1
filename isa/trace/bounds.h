// Whether buffers fit their memory, and operands their buffer and alignment.
#pragma once

#include <map>

#include "isa/diagnostics/findings.h"
#include "isa/table/footprint.h"
#include "isa/trace/trace.h"

namespace vusim {

// Reports the trace's newest buffer if it leaves its memory.
void check_placement(const Trace& trace, Findings& findings);

class BoundsChecker {
 public:
  // False, with a finding, if an operand is misaligned or out of bounds.
  bool check(const Trace& trace, const IssuedOp& issued, Findings& findings);

 private:
  bool check_list(const Trace& trace, const IssuedOp& issued, Findings& findings);
  bool check_operand(const Trace& trace, const IssuedOp& issued, Role role,
                     const Footprint& footprint, Findings& findings);
  void report_overrun(const Trace& trace, const IssuedOp& issued, Role role, ByteRange extent,
                      Findings& findings);

  // The buffer that a line's finding is about, and the size that would satisfy every execution of
  // the line, not only the first to fail.
  std::map<SiteId, std::pair<BufferId, Bytes>> needed_;
};

}  // namespace vusim
