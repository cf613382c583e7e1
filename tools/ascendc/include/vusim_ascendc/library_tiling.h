// The library's own tiling structs. Operators embed them in their tiling data, so their sizes are
// the vendor's. Only RmsNorm reads its own, and only the shape.
#pragma once

#include <cstdint>

// With --vendor-library, `vusim cc` has declared the vendor's.
#ifndef VUSIM_VENDOR_LIBRARY

namespace AscendC::tiling {

// clang-format off
struct SoftMaxTiling {
  uint32_t srcM = 0, srcK = 0, srcSize = 0;
  uint32_t outMaxM = 0, outMaxK = 0, outMaxSize = 0;
  uint32_t splitM = 0, splitK = 0, splitSize = 0;
  uint32_t reduceM = 0, reduceK = 0, reduceSize = 0;
  uint32_t rangeM = 0, tailM = 0, tailSplitSize = 0, tailReduceSize = 0;
};

struct RmsNormTiling {
  uint32_t bLength = 0, sLength = 0, hLength = 0, originalHLength = 0;
  float reciprocalOfHLength = 0;
  uint32_t mainBshLength = 0, mainBsLength = 0, mainBsLengthAlign = 0, loopRound = 0;
  uint32_t inputTailPos = 0, tailBshLength = 0, tailBsLength = 0;
};
// clang-format on

struct LayerNormSeparateTiling {
  uint32_t aLength = 0;
  uint32_t rLength = 0;
  uint32_t rest[24] = {};
};

}  // namespace AscendC::tiling

namespace AscendC {

enum class ReducePattern : uint32_t { AR, RA, R };

}  // namespace AscendC

using AscendC::tiling::LayerNormSeparateTiling;
using AscendC::tiling::RmsNormTiling;
using AscendC::tiling::SoftMaxTiling;

#endif
