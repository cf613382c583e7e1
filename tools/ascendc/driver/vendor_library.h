// Compiles the vendor's library, from the user's checkout of asc-devkit, over our basic interface.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "isa/diagnostics/diagnostic.h"

namespace vusim::cc {

// What a source must read first. The library includes the checkout's basic interface by relative
// paths, so this defines those files' include guards. It also declares the library's tiling
// structs.
Expected<std::string> vendor_preamble(const std::filesystem::path& checkout);

// Options of the preprocessor, to go before those for our own headers.
std::vector<std::string> vendor_flags(const std::filesystem::path& checkout,
                                      const std::filesystem::path& toolkit,
                                      const std::filesystem::path& preamble);

// The sources of the size and tiling functions that `files`, which may be object files, name.
std::vector<std::string> vendor_host_sources(const std::filesystem::path& checkout,
                                             const std::vector<std::string>& files);

// Whether the vendor's library has this call or type, and ours does not.
bool is_only_the_vendors(std::string_view name);

}  // namespace vusim::cc
