// The cycles that a vector instruction loses to the Unified Buffer's banks. Its beats are stepped
// cycle by cycle:
//
//   1. A beat needs the distinct active blocks of all its sources.
//   2. Each cycle serves them in operand order, one per group, skipping a bank being written.
//   3. A beat lasts at least as many cycles as it has destination blocks in one group.
//   4. Its write occupies the destination's banks for one cycle, shortly before it completes.
//
// Block and whole reductions follow 1 and 2 only. Select's bits, Gather's data, Transpose and
// transfers are taken to cause no conflict.
#pragma once

#include "isa/table/op.h"
#include "sim/chip/figures.h"

namespace vusim {

// Skips beats that must cost what an earlier one did, and remembers recent instructions.
Cycles bank_conflict_cycles(const Op& op, const ChipFigures& figures);
// The same number, with neither shortcut.
Cycles stepped_bank_conflict_cycles(const Op& op, const ChipFigures& figures);

}  // namespace vusim
