#include "isa/asm/number_printer.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "isa/asm/parse/expression_parser.h"
#include "isa/asm/program.h"

namespace vusim::vasm {
namespace {

std::string print_number(Number number) {
  // The lowest integer has no decimal literal, since its magnitude does not fit.
  if (number == Number{std::numeric_limits<std::int64_t>::min()}) return "0x8000000000000000";
  return std::visit([](auto value) { return to_string(ParamValue(value)); }, number);
}

struct Printed {
  std::string text;
  bool compound = false;

  [[nodiscard]] std::string as_operand() const { return compound ? "(" + text + ")" : text; }
};

Printed print_operation(Operator op, std::span<const Printed> operands) {
  if (op == Operator::Conditional) {
    return {fmt::format("{} ? {} : {}", operands[0].as_operand(), operands[1].as_operand(),
                        operands[2].as_operand()),
            true};
  }
  const std::string_view name = spelling_of(op);
  if (is_function(name)) {
    return {operands.size() == 1
                ? fmt::format("{}({})", name, operands[0].text)
                : fmt::format("{}({}, {})", name, operands[0].text, operands[1].text)};
  }
  if (operands.size() == 1) return {fmt::format("{}{}", name, operands[0].as_operand())};
  return {fmt::format("{} {} {}", operands[0].as_operand(), name, operands[1].as_operand()), true};
}

}  // namespace

std::string print_element(DataType type, ElementBits bits) {
  const Number number = decode_number(type, bits);
  const double value = as_real(number);
  if (!is_float(type) || !std::isfinite(value)) return print_number(number);
  constexpr double kLargestPrintedWhole = 1e7;
  if (value == std::trunc(value) && std::abs(value) < kLargestPrintedWhole)
    return print_number(value);
  for (int digits = 1; digits < std::numeric_limits<double>::max_digits10; ++digits) {
    const std::string text = fmt::format("{:.{}e}", std::abs(value), digits - 1);
    const double shorter = std::copysign(as_real(*parse_literal(text)), value);
    if (encode(type, shorter) == bits) return print_number(shorter);
  }
  return print_number(value);
}

std::string print_expression(const ScalarExpression& expression) {
  std::vector<Printed> stack;
  for (const ScalarStep& step : expression) {
    if (const auto* number = std::get_if<Number>(&step)) {
      stack.push_back({print_number(*number)});
    } else if (const auto* read = std::get_if<RegisterRead>(&step)) {
      stack.push_back({fmt::format("s{}", read->index)});
    } else {
      const Operator op = std::get<Operator>(step);
      Printed result = print_operation(op, std::span(stack).last(operand_count(op)));
      stack.resize(stack.size() - operand_count(op));
      stack.push_back(std::move(result));
    }
  }
  // A C++ kernel's scalar work costs time, but has no expression.
  return stack.empty() ? "0" : stack.back().text;
}

}  // namespace vusim::vasm
