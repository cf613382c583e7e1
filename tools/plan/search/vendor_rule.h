// The size rule of the vendor's reduction sample, as a baseline: one Whole up to 256 bytes; Block
// and Whole up to 2 KB of f32 or 4 KB of f16; Whole twice up to 16 or 32 KB; beyond that, repeated
// Whole or binary folding. All of it runs in counter mode.
#pragma once

#include <vector>

#include "tools/plan/search/stages/kernel.h"

namespace vusim::plan {

// What the rule allows for these rows. Empty for columns, of which it says nothing, and if there
// is no room for its scratch.
std::vector<Kernel> vendor_kernels(const Problem& problem, const Chip& chip);

}  // namespace vusim::plan
