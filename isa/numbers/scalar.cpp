#include "isa/numbers/scalar.h"

#include <algorithm>
#include <cmath>

namespace vusim {
namespace {

using Integer = std::int64_t;

Integer wrapped(std::uint64_t bits) { return static_cast<Integer>(bits); }
Integer truth(bool value) { return value ? 1 : 0; }

std::optional<Number> divide_integers(Operator op, Integer a, Integer b) {
  if (b == 0) return std::nullopt;
  // The one quotient that overflows, INT64_MIN / -1, wraps like the other operators.
  const Integer quotient = b == -1 ? wrapped(0 - static_cast<std::uint64_t>(a)) : a / b;
  const Integer remainder = b == -1 ? 0 : a % b;
  if (op == Operator::Divide) return quotient;
  if (op == Operator::Remainder) return remainder;
  const Integer ceiling = quotient + truth(remainder != 0 && (remainder > 0) == (b > 0));
  if (op == Operator::CeilDiv) return ceiling;
  return wrapped(static_cast<std::uint64_t>(ceiling) * static_cast<std::uint64_t>(b));
}

template <class Value>
std::optional<Number> compare_values(Operator op, Value a, Value b) {
  // clang-format off
  switch (op) {
    case Operator::Less: return truth(a < b);
    case Operator::LessEqual: return truth(a <= b);
    case Operator::Greater: return truth(a > b);
    case Operator::GreaterEqual: return truth(a >= b);
    case Operator::Equal: return truth(a == b);
    case Operator::NotEqual: return truth(a != b);
    case Operator::Min: return std::isnan(b) ? b : std::min(a, b);
    case Operator::Max: return std::isnan(b) ? b : std::max(a, b);
    default: return std::nullopt;
  }
  // clang-format on
}

std::optional<Number> apply_to_integers(Operator op, Integer a, Integer b) {
  const auto x = static_cast<std::uint64_t>(a);
  const auto y = static_cast<std::uint64_t>(b);
  if ((op == Operator::ShiftLeft || op == Operator::ShiftRight) && y > 63) return std::nullopt;
  // clang-format off
  switch (op) {
    case Operator::Negate: return wrapped(0 - x);
    case Operator::BitNot: return ~a;
    case Operator::Abs: return a < 0 ? wrapped(0 - x) : a;
    case Operator::Add: return wrapped(x + y);
    case Operator::Subtract: return wrapped(x - y);
    case Operator::Multiply: return wrapped(x * y);
    case Operator::Divide:
    case Operator::Remainder:
    case Operator::CeilDiv:
    case Operator::AlignUp: return divide_integers(op, a, b);
    case Operator::ShiftLeft: return wrapped(x << y);
    case Operator::ShiftRight: return a >> b;
    case Operator::BitAnd: return a & b;
    case Operator::BitOr: return a | b;
    case Operator::BitXor: return a ^ b;
    default: return compare_values(op, a, b);
  }
  // clang-format on
}

std::optional<Number> apply_to_reals(Operator op, double a, double b) {
  // clang-format off
  switch (op) {
    case Operator::Negate: return -a;
    case Operator::Abs: return std::abs(a);
    case Operator::Sqrt: return std::sqrt(a);
    case Operator::Add: return a + b;
    case Operator::Subtract: return a - b;
    case Operator::Multiply: return a * b;
    case Operator::Divide: return a / b;
    default: return compare_values(op, a, b);
  }
  // clang-format on
}

using MaybeNumber = std::optional<Number>;

Number in_register_precision(Number number) {
  const auto* real = std::get_if<double>(&number);
  return real == nullptr ? number : double{static_cast<float>(*real)};
}

// As in C, an operand that `?:`, `&&` or `||` does not need may fail without harm.
MaybeNumber apply_lazily(Operator op, std::span<const MaybeNumber> operands) {
  if (!operands[0]) return std::nullopt;
  const bool first = is_true(*operands[0]);
  if (op == Operator::Conditional) return operands[first ? 1 : 2];
  if (op == (first ? Operator::LogicalOr : Operator::LogicalAnd)) return truth(first);
  if (!operands.back()) return std::nullopt;
  const std::array<Number, 2> values{*operands[0], *operands.back()};
  const MaybeNumber result = apply_operator(op, std::span(values).first(operands.size()));
  return result ? MaybeNumber(in_register_precision(*result)) : std::nullopt;
}

}  // namespace

double as_real(Number number) {
  return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

bool is_true(Number number) { return as_real(number) != 0; }

ElementBits encode_number(DataType type, Number number) {
  const auto* integer = std::get_if<Integer>(&number);
  if (integer != nullptr) return encode_integer(type, *integer);
  // A real becomes an integer as it does in C, by dropping the fraction.
  return encode(type, std::get<double>(number),
                is_float(type) ? RoundMode::Rint : RoundMode::Trunc);
}

Number decode_number(DataType type, ElementBits bits) {
  if (is_float(type)) return decode(type, bits);
  return decode_integer(type, bits);
}

int operand_count(Operator op) {
  if (op <= Operator::Sqrt) return 1;
  return op == Operator::Conditional ? 3 : 2;
}

std::optional<Number> apply_operator(Operator op, std::span<const Number> operands) {
  const Number a = operands.front();
  const Number b = operands.back();
  // clang-format off
  switch (op) {
    case Operator::LogicalNot: return truth(!is_true(a));
    case Operator::LogicalAnd: return truth(is_true(a) && is_true(b));
    case Operator::LogicalOr: return truth(is_true(a) || is_true(b));
    case Operator::Conditional: return is_true(a) ? operands[1] : b;
    default: break;
  }
  // clang-format on
  const auto* x = std::get_if<Integer>(&a);
  const auto* y = std::get_if<Integer>(&b);
  if (x != nullptr && y != nullptr && op != Operator::Sqrt) return apply_to_integers(op, *x, *y);
  return apply_to_reals(op, as_real(a), as_real(b));
}

std::optional<Number> evaluate_scalar(const ScalarExpression& expression,
                                      std::span<const Number> registers) {
  std::vector<MaybeNumber> stack;
  for (const ScalarStep& step : expression) {
    if (const auto* constant = std::get_if<Number>(&step)) {
      stack.emplace_back(in_register_precision(*constant));
    } else if (const auto* read = std::get_if<RegisterRead>(&step)) {
      stack.emplace_back(registers[read->index]);
    } else {
      const Operator op = std::get<Operator>(step);
      const MaybeNumber result = apply_lazily(op, std::span(stack).last(operand_count(op)));
      stack.resize(stack.size() - operand_count(op));
      stack.push_back(result);
    }
  }
  return stack.back();
}

}  // namespace vusim
