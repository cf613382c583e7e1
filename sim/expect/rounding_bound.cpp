#include "sim/expect/rounding_bound.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>

#include "isa/table/footprint.h"

namespace vusim {
namespace {

// A program may divide by multiplying with a reciprocal, or take a root through Rsqrt.
constexpr double kRoundingsPerFunction = 3;
// These two are built from exp or from a polynomial, whose errors do not shrink with the result.
constexpr double kRoundingsOfOneInTanh = 8;
constexpr double kRoundingsOfOneInErf = 16;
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

// An infinite operand gives the same infinity whatever was rounded. Its error would otherwise
// spread through exp(-inf) and a sum, and let a masked softmax pass with any result.
Bounded rounded(Precision precision, Bounded exact, Bounded a, Bounded b, double roundings = 1) {
  if (std::isinf(exact.value) && (std::isinf(a.value) || std::isinf(b.value))) {
    return {exact.value, 0};
  }
  return precision.round(exact, roundings);
}

// Rounding may put either above the other.
bool too_close_to_tell(Bounded a, Bounded b) {
  const double doubt = a.error + b.error;
  return doubt > 0 && std::abs(a.value - b.value) <= doubt;
}

Bounded pick_extreme(Bounded a, Bounded b, bool first_wins) {
  const Bounded winner = first_wins || std::isnan(a.value) ? a : b;
  return {winner.value, too_close_to_tell(a, b) ? std::max(a.error, b.error) : winner.error};
}

Bounded truth_of(Bounded a) {
  const bool doubtful = too_close_to_tell(a, {});
  return {a.value != 0 ? 1.0 : 0.0, doubtful ? 1.0 : 0.0};
}

// One operand that surely has the `deciding` truth settles it: 0 for `&&`, 1 for `||`.
Bounded join_truths(Bounded a, Bounded b, double deciding) {
  a = truth_of(a);
  b = truth_of(b);
  const auto settles = [&](Bounded truth) { return truth.value == deciding && truth.error == 0; };
  return {a.value == deciding ? deciding : b.value,
          settles(a) || settles(b) ? 0 : std::max(a.error, b.error)};
}

Bounded choose(Bounded condition, Bounded chosen, Bounded other) {
  if (condition.value == 0) std::swap(chosen, other);
  if (!too_close_to_tell(condition, {})) return chosen;
  const double gap = chosen.value == other.value ? 0 : std::abs(chosen.value - other.value);
  return {chosen.value, std::fmax(chosen.error, gap + other.error)};
}

void apply_function(FormulaOp op, Precision precision, std::span<Bounded> values) {
  const auto each = [&](auto step) { std::ranges::transform(values, values.begin(), step); };
  const auto relative = [&](auto function, double lowest) {
    each([&](Bounded a) {
      return rounded(precision, through(function, a, lowest), a, a, kRoundingsPerFunction);
    });
  };
  const auto absolute = [&](auto function, double roundings) {
    each([&](Bounded a) {
      const Bounded exact = through(function, a, -kUnbounded);
      return Bounded{exact.value, exact.error + roundings * precision.relative};
    });
  };
  switch (op) {
    case FormulaOp::Negate:
      return each([](Bounded a) { return Bounded{-a.value, a.error}; });
    case FormulaOp::Abs:
      return each([](Bounded a) { return Bounded{std::abs(a.value), a.error}; });
    case FormulaOp::Exp:
      return relative([](double x) { return std::exp(x); }, -kUnbounded);
    case FormulaOp::Log:
      return relative([](double x) { return std::log(x); }, 0);
    case FormulaOp::Sqrt:
      return relative([](double x) { return std::sqrt(x); }, 0);
    case FormulaOp::Tanh:
      return absolute([](double x) { return std::tanh(x); }, kRoundingsOfOneInTanh);
    case FormulaOp::Erf:
      return absolute([](double x) { return std::erf(x); }, kRoundingsOfOneInErf);
    default:
      return absolute([](double x) { return std::nearbyint(x); }, 0);
  }
}

void apply_binary(FormulaOp op, Precision precision, std::span<Bounded> left,
                  std::span<const Bounded> right) {
  const auto each = [&](auto step) { std::ranges::transform(left, right, left.begin(), step); };
  const auto arithmetic = [&](auto exact, double roundings = 1) {
    each([&](Bounded a, Bounded b) { return rounded(precision, exact(a, b), a, b, roundings); });
  };
  const auto comparison = [&](auto holds) {
    each([&](Bounded a, Bounded b) {
      return Bounded{holds(a.value, b.value) ? 1.0 : 0.0, too_close_to_tell(a, b) ? 1.0 : 0.0};
    });
  };
  // clang-format off
  switch (op) {
    case FormulaOp::Add:
      return arithmetic([](Bounded a, Bounded b) {
        return Bounded{a.value + b.value, a.error + b.error};
      });
    case FormulaOp::Subtract:
      return arithmetic([](Bounded a, Bounded b) {
        return Bounded{a.value - b.value, a.error + b.error};
      });
    case FormulaOp::Multiply:
      return arithmetic([](Bounded a, Bounded b) {
        return Bounded{a.value * b.value,
                       (std::abs(a.value) + a.error) * b.error + std::abs(b.value) * a.error};
      });
    case FormulaOp::Divide: return arithmetic(divide_bounded, kRoundingsPerFunction);
    case FormulaOp::Maximum:
      return each([](Bounded a, Bounded b) { return pick_extreme(a, b, a.value >= b.value); });
    case FormulaOp::Minimum:
      return each([](Bounded a, Bounded b) { return pick_extreme(a, b, a.value <= b.value); });
    case FormulaOp::Less: return comparison(std::less{});
    case FormulaOp::LessEqual: return comparison(std::less_equal{});
    case FormulaOp::Greater: return comparison(std::greater{});
    case FormulaOp::GreaterEqual: return comparison(std::greater_equal{});
    case FormulaOp::Equal: return comparison(std::equal_to{});
    case FormulaOp::NotEqual: return comparison(std::not_equal_to{});
    case FormulaOp::And: return each([](Bounded a, Bounded b) { return join_truths(a, b, 0); });
    default: return each([](Bounded a, Bounded b) { return join_truths(a, b, 1); });
  }
  // clang-format on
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
  if (trace.front_end == FrontEnd::Assembly) return working;
  // A kernel's own C++ computes in float, or in the type of its data if it does all the work.
  Precision own = Precision::of(DataType::F32);
  for (const Buffer& buffer : trace.buffers) {
    const bool is_data = buffer.kind != BufferKind::Scratch && is_float(buffer.type);
    if (is_data && working.others.relative == 0) own = coarser(own, Precision::of(buffer.type));
  }
  working = {coarser(working.sums, own), coarser(working.others, own)};
  return working;
}

void apply_bounded(FormulaOp op, Precision precision, std::span<Bounded> a,
                   std::span<const Bounded> b, std::span<const Bounded> c) {
  if (operand_count(op) == 1) return apply_function(op, precision, a);
  if (operand_count(op) == 2) return apply_binary(op, precision, a, b);
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = choose(a[i], b[i], c[i]);
}

Bounded bound_sum(SumOfTerms terms, std::int64_t count, Precision precision) {
  const auto additions = static_cast<std::uint64_t>(count - 1);
  const double any_order = static_cast<double>(additions) * terms.magnitude;
  const double tree = static_cast<double>(std::bit_width(additions)) * terms.magnitude;
  const double running_total = 2 * std::sqrt(static_cast<double>(count)) * std::abs(terms.sum);
  return {terms.sum, terms.error + precision.relative * std::min(any_order, tree + running_total)};
}

}  // namespace vusim
