// `vusim-cuda serve`: answers requests until the input ends, as PROTOCOL.md describes.
#pragma once

#include <cstdio>

#include "tools/cuda/backend.h"

namespace vusim::reference {

// False if it had to stop early: a request had no end, or a reply could not be written.
bool serve(Backend& backend, std::FILE* input, std::FILE* output);

}  // namespace vusim::reference
