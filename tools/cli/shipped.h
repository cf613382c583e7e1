// The programs that come with vusim, and how a PROGRAM argument finds its file.
#pragma once

#include <string>
#include <vector>

#include "isa/diagnostics/diagnostic.h"

namespace vusim {

// `share/vusim/programs` beside an installed vusim's `bin`; otherwise the source tree's `programs`.
std::string shipped_folder();
// Relative to that folder, without `.vasm`, sorted: "sum256/block_whole".
std::vector<std::string> shipped_programs();

struct ProgramFile {
  std::string name;  // what reports call it: the argument as given
  std::string path;
};

// A file, or else a shipped program. A folder stands for the `.vasm` files in it.
Expected<std::vector<ProgramFile>> find_programs(const std::string& argument);

}  // namespace vusim
