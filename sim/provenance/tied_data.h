// Data on which many elements share the extreme. Random data has no ties, so it cannot show
// whether a program gives the first of them, as `argmax` and `argmin` do.
#pragma once

#include <vector>

#include "sim/provenance/intent.h"
#include "sim/provenance/subject.h"

namespace vusim::provenance {

// From ties everywhere to a few in each row; nothing if the formula finds no index, or if its ties
// could depend on rounding.
std::vector<InitialData> tied_data(const Subject& subject, const Intent& intent);

}  // namespace vusim::provenance
