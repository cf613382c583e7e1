// What a command line's PROGRAM words name: programs, folders of them, kernels and plans.
#pragma once

#include <string>
#include <vector>

#include "sim/run/workload.h"
#include "tools/options/run_options.h"

namespace vusim {

inline constexpr Option kProgramsOption{
    .name = "PROGRAM",
    .help =
        "A .vasm file, a folder of them, a name that `vusim programs` lists, an Ascend C source "
        "followed by its arguments as NAME=VALUE, or 'plan:OP TYPE SHAPE'",
    .repeats = true,
    .required = true};

Expected<std::vector<Workload>> read_workloads(const Arguments& arguments,
                                               const std::vector<std::string>& words,
                                               const RunSettings& settings,
                                               const InputFiles& files);

}  // namespace vusim
