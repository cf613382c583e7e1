// The options of `vusim cc`, which a `.source` line takes too.
#pragma once

#include <string>

#include "tools/ascendc/driver/compile.h"
#include "tools/options/arguments.h"

namespace vusim::cc {

inline constexpr Option kTilingOption{
    .name = "--tiling",
    .value = "HEADER",
    .help = "Declare the structs of this header's BEGIN_TILING_DATA_DEFs",
    .repeats = true};
inline constexpr Option kTilingStructOption{"--tiling-struct", "NAME",
                                            "The struct that GET_TILING_DATA reads"};
inline constexpr Option kHeaderFolderOption{"-I", "DIR", "Look for headers there too", {}, true};
inline constexpr Option kIncludeOption{
    "--include", "FILE", "Include this before each source", {}, true};
inline constexpr Option kVendorLibraryOption{
    "--vendor-library",
    "DIR",
    "Run library calls from this checkout of asc-devkit (or VUSIM_VENDOR_LIBRARY)",
    {},
    true};
inline constexpr Option kCheckIntegersOption{
    "--check-integers", "", "Report offsets and sizes that wrap or lose bits (needs Clang)"};

Usage usage();
Expected<CompileRequest> read_request(const Arguments& arguments);

// For a library of `file`. Relative paths start at `folder`, which is empty or ends in a slash.
Expected<CompileRequest> read_library_request(const std::string& folder, const std::string& file,
                                              std::vector<std::string> options);

}  // namespace vusim::cc
