// From a command line's programs and options to a Study: what run, check, compare and tune share.
#pragma once

#include <string>
#include <vector>

#include "sim/sweep/study.h"
#include "tools/cli/workloads.h"
#include "tools/options/run_options.h"

namespace vusim {

OptionGroup kernel_options();  // for Ascend C: --expect, --cores, --define, --no-source and so on
OptionGroup cuda_options();    // --cuda

// Parses each program once and loads the `--in` files.
Expected<Study> read_study(const Arguments& arguments, const std::vector<std::string>& programs,
                           const RunSettings& settings);
// The same, for a command that needs nothing else of the settings.
Expected<Study> read_study(const Arguments& arguments, const std::vector<std::string>& programs);

}  // namespace vusim
