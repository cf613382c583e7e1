// An operator declares its tiling data in a header of its host side, with BEGIN_TILING_DATA_DEF,
// and the vendor's build makes plain structs of that for the kernel. This does the same.
#pragma once

#include <string>
#include <string_view>

#include <vector>
#include "isa/diagnostics/diagnostic.h"

namespace vusim::cc {

struct TilingStructs {
  std::string code;
  std::vector<std::string> names;
  std::string
      default_struct;  // the first registered for every key, or else the last that is declared
};

// `path` only names the text.
Expected<TilingStructs> tiling_structs(const std::string& path, std::string_view text);

}  // namespace vusim::cc
