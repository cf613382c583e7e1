// Reads a library request and evaluates its postfix formulas.
#pragma once

#include "tools/cuda/backend.h"
#include "tools/cuda/serve/framing.h"

namespace vusim::reference {

Results answer_library(Backend& backend, RequestReader& reader);

}  // namespace vusim::reference
