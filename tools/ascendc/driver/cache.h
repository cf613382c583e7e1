// Compiled kernels, kept in the user's cache under all that they were built from.
#pragma once

#include <string>
#include <vector>

#include <filesystem>
#include "tools/ascendc/driver/compile.h"

namespace vusim::cc {

// One of vusim's folders in the cache, which exists afterwards.
Expected<std::filesystem::path> cache_folder(const std::string& name);

struct CachedLibrary {
  std::string path;
  Built contents;
};

// Compiles the request's library unless the cache has it. Processes that need the same one wait
// for the first. The request's `output` is ignored.
Expected<CachedLibrary> cached_library(CompileRequest request);

}  // namespace vusim::cc
