// The search for the fastest kernel: best-first over chains of stages. A chain's priority is its
// time in the SystemC model plus a lower bound on what remains, so the first finished chain that no
// open one could beat is the winner.
#pragma once

#include <vector>

#include "tools/plan/search/stages/kernel.h"

namespace vusim::plan {

// The fastest first, then up to `runners_up` others that use other stages. Empty if none fits.
std::vector<Kernel> search_kernels(const Problem& problem, const Chip& chip, int runners_up = 0);

}  // namespace vusim::plan
