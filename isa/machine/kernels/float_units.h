// The few array operations that dominate a run, in a portable and an AVX2/F16C version. Both give
// the same bits, but for the payload of a NaN, which callers replace.
#pragma once

#include <cstddef>

#include "isa/machine/machine.h"

namespace vusim {

// Each works in whole groups, so arrays need room for `count` rounded up to this many results.
inline constexpr int kUnitWidth = 8;

#if defined(__x86_64__)
#define VUSIM_WIDE __attribute__((target("avx2,f16c")))
#else
#define VUSIM_WIDE
#endif

struct FloatUnits {
  bool is_wide;  // functions that are marked VUSIM_WIDE may run
  void (*widen)(const std::byte* halves, float* floats, int count);
  void (*narrow)(const float* floats, std::byte* halves, int count);  // which may be in place
  // Adds `count` f16 or f32 lanes in pairs, then those sums in pairs, and so on for `levels`
  // levels. `count` is a multiple of 64. `sums` may be `lanes`, and needs as much room.
  void (*add_trees)(DataType type, const std::byte* lanes, std::byte* sums, int count, int levels);
  // Whether exactly `count` f16 or f32 lanes are free of infinities and NaNs.
  bool (*all_finite)(DataType type, const std::byte* lanes, std::int64_t count);
};

const FloatUnits& float_units(Arithmetic arithmetic);
// Null where the processor lacks the instructions.
const FloatUnits* f16c_units();

}  // namespace vusim
