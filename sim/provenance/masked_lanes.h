// The lanes that a program switches off by multiplying them with 0. A route ends there, which the
// trace alone does not show.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "sim/provenance/intent.h"
#include "sim/provenance/subject.h"

namespace vusim::provenance {

// By operation and source, where there are any; indexed by `repeat * lanes_per_repeat + lane`.
using MaskedLanes = std::map<std::pair<OpRef, Role>, std::vector<bool>>;

// A factor counts as always 0 if it is so on the ordinary data and on inputs without a 0.
MaskedLanes find_masked_lanes(const Subject& subject, const Intent& intent);

}  // namespace vusim::provenance
