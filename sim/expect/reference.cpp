#include "sim/expect/reference.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/expect/formula_values.h"

namespace vusim {
namespace {

double tolerance(const Expectation& expectation, DataType stored_as, Bounded result) {
  if (!std::isfinite(result.value)) return 0;
  if (expectation.rtol || expectation.atol) {
    return expectation.atol.value_or(0) + expectation.rtol.value_or(0) * std::abs(result.value);
  }
  if (result.error == 0 && decode(stored_as, encode(stored_as, result.value)) == result.value) {
    return 0;
  }
  if (is_float(stored_as)) return Precision::of(stored_as).round(result).error;
  // An integer buffer may hold either neighbour of a fraction.
  const double fraction = result.value - std::floor(result.value);
  return result.error + (fraction == 0 ? 0 : std::max(fraction, 1 - fraction));
}

}  // namespace

Reference evaluate(const Expectation& expectation, const Trace& trace, const InitialData& data) {
  const Buffer& buffer = trace[expectation.buffer];
  // As many results as elements fit in order; fewer are broadcast.
  const Shape& own = expectation.formula.back().shape;
  const Shape& shape = own.elements() == buffer.shape.elements() ? own : buffer.shape;
  Reference reference;
  reference.values.reserve(shape.elements());
  reference.bounds.reserve(shape.elements());
  const auto take = [&](std::span<const Bounded> results) {
    for (const Bounded& result : results) {
      reference.values.push_back(result.value);
      reference.bounds.push_back(tolerance(expectation, buffer.type, result));
    }
  };
  compute_formula(expectation.formula, shape, data, WorkingPrecision::of(trace), take);
  return reference;
}

Agreement compare(const Tensor& actual, const Reference& reference) {
  Agreement worst;
  double worst_excess = 0;
  for (std::int64_t index = 0; index < actual.size(); ++index) {
    const double value = actual.value(index);
    const double expected = reference.values[index];
    const double bound = reference.bounds[index];
    const bool same = value == expected || (std::isnan(value) && std::isnan(expected));
    double error = same ? 0 : std::abs(value - expected);
    if (std::isnan(error)) error = std::numeric_limits<double>::infinity();
    const bool wrong = std::isinf(error) || error > bound;
    const double excess = std::isinf(error) ? error : error - bound;
    const bool worse = wrong ? worst.ok || excess > worst_excess : worst.ok && error > worst.error;
    worst.mismatches += wrong ? 1 : 0;
    if (worse || index == 0) {
      worst = {!wrong, worst.mismatches, index, value, expected, error, bound};
      worst_excess = excess;
    }
  }
  return worst;
}

}  // namespace vusim
