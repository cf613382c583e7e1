#include "tools/plan/code/expr.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace vusim::plan {

struct Expr::Node {
  std::string variable;  // empty for an operation
  Operator op = Operator::Add;
  Expr left;
  Expr right;
};

namespace {

struct Spelling {
  std::string_view symbol;
  int precedence;
};

constexpr int kTightest = 4;

Spelling spelling_of(Operator op) {
  switch (op) {
    case Operator::LogicalAnd:
      return {"&&", 0};
    case Operator::Equal:
      return {"==", 1};
    case Operator::Less:
      return {"<", 1};
    case Operator::LessEqual:
      return {"<=", 1};
    case Operator::Add:
      return {"+", 2};
    case Operator::Subtract:
      return {"-", 2};
    case Operator::Multiply:
      return {"*", 3};
    case Operator::Divide:
      return {"/", 3};
    case Operator::Remainder:
      return {"%", 3};
    default:
      return {"min", kTightest};
  }
}

std::int64_t compute(Operator op, std::int64_t a, std::int64_t b) {
  // The search evaluates millions of these.
  if (op == Operator::Add) return a + b;
  if (op == Operator::Subtract) return a - b;
  if (op == Operator::Multiply) return a * b;
  const std::array<Number, 2> operands{a, b};
  return std::get<std::int64_t>(apply_operator(op, operands).value());
}

}  // namespace

Expr Expr::variable(std::string_view name) {
  Expr result;
  result.node_ = std::make_shared<Node>(Node{std::string(name)});
  return result;
}

Expr Expr::combine(Operator op, const Expr& a, const Expr& b) {
  if (a.constant() && b.constant()) return compute(op, a.value_, b.value_);
  Expr result;
  result.node_ = std::make_shared<Node>(Node{{}, op, a, b});
  return result;
}

Expr operator+(const Expr& a, const Expr& b) {
  if (a.is(0)) return b;
  if (b.constant() && b.value_ < 0) return a - -b.value_;
  return b.is(0) ? a : Expr::combine(Operator::Add, a, b);
}

Expr operator-(const Expr& a, const Expr& b) {
  return b.is(0) ? a : Expr::combine(Operator::Subtract, a, b);
}

Expr operator*(const Expr& a, const Expr& b) {
  if (a.is(0) || b.is(1)) return a;
  if (!a.constant() && b.constant() && a.node_->op == Operator::Multiply &&
      a.node_->right.constant()) {
    return a.node_->left * (a.node_->right * b);
  }
  return a.is(1) || b.is(0) ? b : Expr::combine(Operator::Multiply, a, b);
}

Expr operator/(const Expr& a, const Expr& b) {
  if (!a.constant() && b.constant() && a.node_->op == Operator::Multiply &&
      a.node_->right.is(b.value_)) {
    return a.node_->left;
  }
  return b.is(1) ? a : Expr::combine(Operator::Divide, a, b);
}

Expr operator%(const Expr& a, const Expr& b) {
  return b.is(1) ? Expr{0} : Expr::combine(Operator::Remainder, a, b);
}

Expr smaller(const Expr& a, const Expr& b) { return Expr::combine(Operator::Min, a, b); }

Expr equal(const Expr& a, const Expr& b) { return Expr::combine(Operator::Equal, a, b); }

Expr less(const Expr& a, const Expr& b) { return Expr::combine(Operator::Less, a, b); }

Expr at_most(const Expr& a, const Expr& b) { return Expr::combine(Operator::LessEqual, a, b); }

Expr both(const Expr& a, const Expr& b) {
  if (a.is(1)) return b;
  return b.is(1) ? a : Expr::combine(Operator::LogicalAnd, a, b);
}

bool Expr::is_variable() const { return !constant() && !node_->variable.empty(); }

bool Expr::same_as(const Expr& other) const {
  if (constant() || other.constant()) return constant() && other.is(value_);
  return node_->variable == other.node_->variable && node_->op == other.node_->op &&
         node_->left.same_as(other.node_->left) && node_->right.same_as(other.node_->right);
}

std::int64_t Expr::evaluate(const Variables& variables) const {
  if (constant()) return value_;
  if (node_->variable.empty()) {
    return compute(node_->op, node_->left.evaluate(variables), node_->right.evaluate(variables));
  }
  return std::find_if(variables.rbegin(), variables.rend(),
                      [&](const auto& entry) { return entry.first == node_->variable; })
      ->second;
}

std::string Expr::text(Language language) const {
  if (constant()) return std::to_string(value_);
  if (node_->variable == kCoreVariable && language == Language::Cpp) return "GetBlockIdx()";
  if (!node_->variable.empty()) return std::string(node_->variable);
  if (node_->op == Operator::Min) {
    const std::string left = node_->left.text(language);
    const std::string right = node_->right.text(language);
    return language == Language::Vasm ? fmt::format("min({}, {})", left, right)
                                      : fmt::format("({0} < {1} ? {0} : {1})", left, right);
  }
  const Spelling spelling = spelling_of(node_->op);
  const int right_precedence = spelling.precedence + (node_->op == Operator::Add ? 0 : 1);
  return fmt::format("{} {} {}", node_->left.operand_text(language, spelling.precedence),
                     spelling.symbol, node_->right.operand_text(language, right_precedence));
}

std::string Expr::operand_text(Language language, int least_precedence) const {
  const bool loose = !constant() && node_->variable.empty() &&
                     spelling_of(node_->op).precedence < least_precedence;
  return loose ? "(" + text(language) + ")" : text(language);
}

}  // namespace vusim::plan
