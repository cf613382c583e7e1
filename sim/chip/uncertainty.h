// When two modelled cycle counts are too close to rank. docs/accuracy.md justifies the rule.
#pragma once

#include <algorithm>

#include "isa/numbers/units.h"

namespace vusim {

// The model's mean error on timings that it had not seen, as a fraction.
inline constexpr double kTooCloseMargin = 0.17;

// True if the slower takes at most `kTooCloseMargin` longer than the faster.
constexpr bool too_close_to_call(Cycles a, Cycles b) {
  const Cycles faster = std::min(a, b);
  const Cycles gap = std::max(a, b) - faster;
  return static_cast<double>(gap.count()) <= kTooCloseMargin * static_cast<double>(faster.count());
}

}  // namespace vusim
