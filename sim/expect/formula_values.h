// A formula's values, each with how far a program's rounding may move it.
#pragma once

#include <functional>
#include <span>

#include "sim/expect/reference.h"
#include "sim/expect/rounding_bound.h"

namespace vusim {

// Hands the values, broadcast to `shape`, to `take` in order and a few at a time.
void compute_formula(const Formula& formula, const Shape& shape, const InitialData& data,
                     const WorkingPrecision& precision,
                     const std::function<void(std::span<const Bounded>)>& take);

}  // namespace vusim
