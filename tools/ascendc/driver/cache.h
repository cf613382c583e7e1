// Compiled kernels, kept in the user's cache under all that they were built from.
#pragma once

#include <string>
#include <vector>

#include "tools/ascendc/driver/compile.h"

namespace vusim::cc {

struct CachedLibrary {
  std::string path;
  Built contents;
};

// Compiles the request's library unless the cache has it. Processes that need the same one wait
// for the first. The request's `output` is ignored.
Expected<CachedLibrary> cached_library(CompileRequest request);

}  // namespace vusim::cc
