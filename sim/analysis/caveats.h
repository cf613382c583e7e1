// What a run's cycles leave out, or take from other instructions than the chip's.
#pragma once

#include <string>
#include <vector>

#include "sim/run/result.h"

namespace vusim {

// As sentences. Every report that gives the cycles gives these.
std::vector<std::string> caveats_of(const Result& result);

}  // namespace vusim
