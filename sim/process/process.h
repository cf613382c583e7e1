// Running other programs, and finding the parts of vusim.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "isa/io/scratch_folder.h"
#include "sim/process/spawn.h"

namespace vusim {

// Runs a program whose temporary files go to `scratch`. An interrupt ends it, with all that it has
// started. Its error is set if it could not start.
Ending run_to_end(std::vector<std::string> words, const std::vector<Redirect>& redirects,
                  const ScratchFolder& scratch);

// The folder that holds this program's `bin`, with `include`, `lib` and `share`.
std::filesystem::path install_prefix();

}  // namespace vusim
