// The size and tiling functions of the library that the operator's kernel will be compiled with.
#pragma once

#include <stdexcept>

#include "vusim_host/all.h"

#ifdef VUSIM_VENDOR_LIBRARY
#include "include/adv_api/tiling_api.h"
#else
#include "vusim_ascendc/library_sizes.h"

namespace AscendC {

// The layer norms' tilings for later chips name these, in the files of the tiling for this one.
inline constexpr auto GetWelfordUpdateMaxMinTmpSize = [](const auto&... /*arguments*/) {
  throw std::runtime_error("Welford is in the vendor's library only: give --vendor-library");
};
inline constexpr auto GetWelfordFinalizeMaxMinTmpSize = GetWelfordUpdateMaxMinTmpSize;

}  // namespace AscendC

namespace optiling {

using AscendC::tiling::LayerNormSeparateTiling;
using AscendC::tiling::RmsNormTiling;
using AscendC::tiling::SoftMaxTiling;

}  // namespace optiling
#endif
