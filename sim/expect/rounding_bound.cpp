#include "sim/expect/rounding_bound.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "isa/table/footprint.h"

namespace vusim {
namespace {

// A program may divide by multiplying with a reciprocal, or take a root through Rsqrt.
constexpr double kRoundingsPerFunction = 3;
constexpr double kUnbounded = std::numeric_limits<double>::infinity();

bool adds_terms(const Op& op) {
  return is_sum(op.opcode) || op.opcode == Opcode::Add || reads_destination(op);
}

// Moves, maxima and minima pass values on unchanged.
bool may_round(const Op& op) {
  if (is_reduction(op.opcode) || is_transfer(op.opcode)) return adds_terms(op);
  return op.opcode <= Opcode::Cast || op.opcode == Opcode::SetValue;
}

Precision coarser(Precision a, Precision b) {
  return {std::max(a.relative, b.relative), std::max(a.absolute, b.absolute)};
}

Bounded divide_bounded(Bounded a, Bounded b) {
  const double quotient = a.value / b.value;
  const double smallest_divisor = std::abs(b.value) - b.error;
  if (smallest_divisor <= 0) return {quotient, kUnbounded};
  return {quotient, (a.error + std::abs(quotient) * b.error) / smallest_divisor};
}

// The functions of a formula are monotonic, so the worst case lies at an end of the interval.
template <class Function>
Bounded through(Function function, Bounded a, double lowest_argument) {
  const double value = function(a.value);
  if (a.error == 0) return {value, 0};
  return {value, std::max(function(a.value + a.error) - value,
                          value - function(std::max(a.value - a.error, lowest_argument)))};
}

}  // namespace

Precision Precision::of(DataType type) {
  if (type == DataType::F16) return {0x1p-11, 0x1p-25};
  if (type == DataType::Bf16) return {0x1p-8, 0x1p-134};
  return type == DataType::F32 ? Precision{0x1p-24, 0x1p-150} : Precision{};
}

Bounded Precision::round(Bounded exact, double roundings) const {
  const double once = relative * (std::abs(exact.value) + exact.error) + absolute;
  return {exact.value, exact.error + roundings * once};
}

WorkingPrecision WorkingPrecision::of(const Trace& trace) {
  WorkingPrecision working;
  for (const OpList& ops : trace.cores) {
    for (const Op& op : ops.stored()) {
      const bool scalar = op.opcode == Opcode::Scalar;
      if (!scalar && !may_round(op)) continue;
      const Precision precision = Precision::of(scalar ? DataType::F32 : op[Role::Dst].type);
      working.others = coarser(working.others, precision);
      if (scalar || adds_terms(op)) working.sums = coarser(working.sums, precision);
    }
  }
  // Without a float addition in sight, the sum was made in some other way.
  if (working.sums.relative == 0) working.sums = working.others;
  return working;
}

Bounded apply_bounded(FormulaOp op, Bounded a, Bounded b, Precision precision) {
  switch (op) {
    case FormulaOp::Negate:
      return {-a.value, a.error};
    case FormulaOp::Abs:
      return {std::abs(a.value), a.error};
    case FormulaOp::Add:
      return precision.round({a.value + b.value, a.error + b.error});
    case FormulaOp::Subtract:
      return precision.round({a.value - b.value, a.error + b.error});
    case FormulaOp::Multiply:
      return precision.round({a.value * b.value, (std::abs(a.value) + a.error) * b.error +
                                                     std::abs(b.value) * a.error});
    case FormulaOp::Divide:
      return precision.round(divide_bounded(a, b), kRoundingsPerFunction);
    case FormulaOp::Exp:
      return precision.round(through([](double x) { return std::exp(x); }, a, -kUnbounded),
                             kRoundingsPerFunction);
    case FormulaOp::Log:
      return precision.round(through([](double x) { return std::log(x); }, a, 0),
                             kRoundingsPerFunction);
    default:
      return precision.round(through([](double x) { return std::sqrt(x); }, a, 0),
                             kRoundingsPerFunction);
  }
}

Bounded bound_sum(SumOfTerms terms, std::int64_t count, Precision precision) {
  const auto additions = static_cast<std::uint64_t>(count - 1);
  const double any_order = static_cast<double>(additions) * terms.magnitude;
  const double tree = static_cast<double>(std::bit_width(additions)) * terms.magnitude;
  const double running_total = 2 * std::sqrt(static_cast<double>(count)) * std::abs(terms.sum);
  return {terms.sum, terms.error + precision.relative * std::min(any_order, tree + running_total)};
}

}  // namespace vusim
