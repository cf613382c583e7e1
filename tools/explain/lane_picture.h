// The first lanes of an example's instruction as text, with the values that the run gave them:
//
//   lane    0  1  2  3  4  5  6  7 |  8  9 10 11 12 13 14 15 | ... 63
//   src     1  2  3  4  5  6  7  8 |  9 10 11 12 13 14 15 16 | ... 64
//          \_____________________/   \_____________________/
//   dst               36                       100             8 results
#pragma once

#include <string>

#include "tools/explain/examples.h"

namespace vusim::explain {

// Of the example's first use of the instruction or, if that has no lanes, of its last vector
// instruction. Empty for an instruction that synchronises, or if there is neither.
std::string lane_picture(const Instruction& row, const Example& example);

}  // namespace vusim::explain
