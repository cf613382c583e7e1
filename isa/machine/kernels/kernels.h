// What each family of instructions computes. Repeats run in order, and each reads all its sources
// before it writes.
#pragma once

#include <bit>
#include <cmath>
#include <vector>

#include "isa/machine/global_memory.h"
#include "isa/machine/kernels/step.h"

namespace vusim {

void run_sum(Step& step);
void run_extreme(Step& step);
void run_float_arithmetic(Step& step);
void run_integer_arithmetic(Step& step);
void run_cast(Step& step);
void run_compare(Step& step);
void run_duplicate(Step& step);
void run_broadcast(Step& step);
void run_transpose(Step& step);
void run_copy(Step& step);
void run_transfer(Step& step, GlobalMemory& gm);

// These two give what `Trace::lane_choices` records.
std::vector<std::uint32_t> run_select(Step& step);

struct Gathered {
  std::vector<std::uint32_t> offsets;
  std::optional<std::size_t> illegal;  // the index of the first offset outside `room` or misaligned
};
Gathered run_gather(Step& step, ByteRange room);

// The hardware's maximum and minimum: NaN wins, and +0 ranks above -0.
inline float larger_of(float a, float b) {
  if (a == b)
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(a) & std::bit_cast<std::uint32_t>(b));
  return a > b || std::isnan(a) ? a : b;
}
inline float smaller_of(float a, float b) { return -larger_of(-a, -b); }

}  // namespace vusim
