// What a teacher's program asks for at one shape. A submission supplies only instructions and
// scratch buffers, and may choose where things lie in the Unified Buffer.
#pragma once

#include <vector>

#include "isa/asm/assembler.h"

namespace vusim::grade {

struct Terms {
  Params point;
  Program program;  // the teacher's, without its instructions
};

// The submission with the teacher's data, outputs and expectations in place of its own, and without
// its waivers. It gets an error if its buffers are not the teacher's, or if it brings data.
Assembly hold_to(const Terms& terms, Assembly submission);

}  // namespace vusim::grade
