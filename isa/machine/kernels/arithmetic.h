// Makes the kernel of an elementwise instruction from the rule for one lane.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "isa/machine/kernels/step.h"

namespace vusim {

using Kernel = void (*)(Step&);

// One repeat, or several that lie side by side. f16 is computed in float: for + - * / and the
// square root, rounding that to f16 is as good as rounding once.
struct FloatLanes {
  DataType type = DataType::F32;  // of the result
  bool saturate = false;
  bool is_wide = false;  // as `FloatUnits`
  int count = 0;         // each array goes on to the end of a whole `kUnitWidth`
  const float* a = nullptr;
  const float* b = nullptr;    // the second source, or the scalar in every lane
  const float* old = nullptr;  // dst, if the instruction reads it
  float* result = nullptr;
};

struct IntegerLane {
  const Op& op;
  std::int64_t a;
  std::int64_t b;

  // What the instruction's type keeps of an exact result.
  [[nodiscard]] std::int64_t fitted(std::int64_t exact) const;
};

void run_floats(Step& step, void (*compute)(FloatLanes&));
void run_integers(Step& step, std::int64_t (*compute)(IntegerLane));
void run_product_plus_dst(Step& step);
void run_dst_times_src_plus_src(Step& step);

// Rounds a result that needed a double straight to its type, so that no second rounding moves it.
float round_once(DataType type, double value);
std::int64_t shift_left(IntegerLane lane);
std::int64_t shift_right(IntegerLane lane);

// The hardware's maximum and minimum: NaN wins, and +0 ranks above -0.
inline float larger_of(float a, float b) {
  if (a == b)
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(a) & std::bit_cast<std::uint32_t>(b));
  return a > b || std::isnan(a) ? a : b;
}
inline float smaller_of(float a, float b) { return -larger_of(-a, -b); }
inline std::int64_t larger_of(std::int64_t a, std::int64_t b) { return std::max(a, b); }
inline std::int64_t smaller_of(std::int64_t a, std::int64_t b) { return std::min(a, b); }

// A rule is a lambda without captures, so its type is all that these need of it.
template <class Rule>
[[gnu::always_inline]] inline void apply_to_lanes(FloatLanes& lanes) {
  const float* a = lanes.a;
  const float* b = lanes.b;
  float* result = lanes.result;
  // Whole groups, with results that alias nothing, become the host's vector instructions.
  const int count = (lanes.count + kUnitWidth - 1) / kUnitWidth * kUnitWidth;
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (int i = 0; i < count; ++i) result[i] = Rule{}(a[i], b[i]);
}

template <class Rule>
VUSIM_WIDE void apply_widely(FloatLanes& lanes) {
  apply_to_lanes<Rule>(lanes);
}

template <class Rule>
void each_float(FloatLanes& lanes) {
  lanes.is_wide ? apply_widely<Rule>(lanes) : apply_to_lanes<Rule>(lanes);
}

template <class Rule>
constexpr Kernel floats(Rule) {
  return [](Step& step) { run_floats(step, each_float<Rule>); };
}

template <class Rule>
constexpr Kernel doubles(Rule) {
  return [](Step& step) {
    run_floats(step, [](FloatLanes& lanes) {
      for (int i = 0; i < lanes.count; ++i) {
        lanes.result[i] = round_once(lanes.type, Rule{}(lanes.a[i]));
      }
    });
  };
}

template <class Rule>
constexpr Kernel integers(Rule) {
  return [](Step& step) { run_integers(step, Rule{}); };
}

// For floats and integers alike.
template <class Rule>
constexpr Kernel numbers(Rule) {
  return [](Step& step) {
    if (is_float(element_type(step.op))) return run_floats(step, each_float<Rule>);
    run_integers(step, [](IntegerLane x) { return x.fitted(Rule{}(x.a, x.b)); });
  };
}

// The same, with +0 in place of a result that is not positive. NaN stays.
template <class Rule>
constexpr Kernel rectified(Rule) {
  return [](Step& step) {
    if (!is_float(element_type(step.op))) {
      return run_integers(step, [](IntegerLane x) {
        return std::max<std::int64_t>(x.fitted(Rule{}(x.a, x.b)), 0);
      });
    }
    run_floats(step, [](FloatLanes& lanes) {
      each_float<Rule>(lanes);
      for (int i = 0; i < lanes.count; ++i) {
        lanes.result[i] = lanes.result[i] <= 0 ? 0.0F : lanes.result[i];
      }
    });
  };
}

}  // namespace vusim
