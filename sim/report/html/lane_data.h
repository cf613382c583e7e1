// A timeline's lanes as data for script/spans.js.
#pragma once

#include "sim/report/html/excerpt.h"
#include "sim/report/json.h"

namespace vusim::html {

// One lane for each pipe that a core uses. The excerpt's operations keep their intervals; the
// others are merged into slices that hold their cycles by cause, so that every lane still adds up.
Json lane_data(const Result& result, const Excerpt& excerpt, int sharing);

}  // namespace vusim::html
