// How the build of each kind of product differs from the others.
#pragma once

#include <filesystem>

#include "tools/ascendc/driver/compile.h"
#include "tools/ascendc/driver/host_compiler.h"

namespace vusim::cc {

struct Recipe {
  // Ascend C sees the kernel interface and has its launches rewritten. An operator's host code is
  // plain C++.
  bool is_ascend_c = true;
  // What the worker loads needs no main, and the compiler's messages go into its errors.
  bool is_loaded = false;
  bool is_linked = true;
  // Ours, under the names by which the vendor's library includes its toolkit.
  std::filesystem::path toolkit_headers;
  Words preprocessor_flags;
  Words compiler_flags;
  Words linker_flags;
};

// `headers` is the folder of vusim's Ascend C headers.
Recipe recipe_for(Product product, const std::filesystem::path& headers);

}  // namespace vusim::cc
