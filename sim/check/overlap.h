// How the operands of one instruction may share bytes: `overlap` and `self-overwrite`.
#pragma once

#include "isa/diagnostics/findings.h"
#include "sim/check/step.h"

namespace vusim::checking {

void check_overlap(const Trace& trace, const Step& step, Findings& findings);

}  // namespace vusim::checking
