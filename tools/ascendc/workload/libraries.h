// The compiled library of a source, as often as a sweep asks for it.
#pragma once

#include <string>
#include <vector>

#include "isa/asm/launch.h"
#include "tools/ascendc/driver/cache.h"

namespace vusim::abi {

using Words = std::vector<std::string>;

// `options` follow the source's own. An error, too, is found only once.
const Expected<cc::CachedLibrary>& library_of(const KernelSource& source, const Words& options,
                                              const Words& functions,
                                              cc::Product product = cc::Product::Library);

// For a process that outlives edits: drops the errors, and the libraries whose sources may have
// changed.
void forget_changed_libraries();

// Ties errors that have no line to the one that names the source.
Diagnostics named_at(Diagnostics errors, const Site& site);

}  // namespace vusim::abi
