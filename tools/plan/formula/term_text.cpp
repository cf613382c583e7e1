#include "tools/plan/formula/term_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/report/text.h"

namespace vusim::plan {
namespace {

constexpr int kTermPrecedence = 6;
constexpr std::size_t kLongestTerm = 76;

struct Term {
  std::string_view symbol;
  int precedence = kTermPrecedence;  // lower for an operator
};

// clang-format off
constexpr std::array<Term, static_cast<std::size_t>(FormulaOp::Argmin) + 1> kTerms{{
    {""}, {""}, {"-"}, {"abs"}, {"exp"}, {"log"}, {"sqrt"}, {"tanh"}, {"erf"}, {"round"},
    {"+", 4}, {"-", 4}, {"*", 5}, {"/", 5}, {"maximum"}, {"minimum"},
    {"<", 3}, {"<=", 3}, {">", 3}, {">=", 3}, {"==", 2}, {"!=", 2}, {"&&", 1}, {"||", 0},
    {"where"}, {"cumsum"}, {"sort"},
    {"sum"}, {"max"}, {"min"}, {"mean"}, {"var"}, {"argmax"}, {"argmin"}}};
// clang-format on

const Term& term_of(const FormulaStep& step) { return kTerms[static_cast<std::size_t>(step.op)]; }

}  // namespace

std::vector<std::string> term_texts(const FormulaRequest& formula) {
  std::vector<std::string> texts;
  std::vector<std::size_t> stack;
  for (const FormulaStep& step : formula.steps) {
    const Term& term = term_of(step);
    const bool infix = term.precedence < kTermPrecedence;
    const auto count = static_cast<std::size_t>(operand_count(step.op));
    std::vector<std::string> operands;
    for (const std::size_t operand : std::span(stack).last(count)) {
      const int least = term.precedence + (operands.empty() ? 0 : 1);
      const bool loose = infix && term_of(formula.steps[operand]).precedence < least;
      operands.push_back(loose ? "(" + texts[operand] + ")" : texts[operand]);
    }
    while (join(operands, "   ").size() + term.symbol.size() > kLongestTerm) {
      *std::ranges::max_element(operands, {}, &std::string::size) = "...";
    }
    stack.resize(stack.size() - count);
    stack.push_back(texts.size());
    if (step.op == FormulaOp::Constant) {
      texts.push_back(fmt::format("{:g}", step.constant));
    } else if (step.op == FormulaOp::Input) {
      texts.push_back(formula.tensors[static_cast<std::size_t>(step.input)].name);
    } else if (infix) {
      texts.push_back(join(operands, fmt::format(" {} ", term.symbol)));
    } else {
      texts.push_back(fmt::format("{}({})", term.symbol, join(operands, ", ")));
    }
  }
  return texts;
}

}  // namespace vusim::plan
