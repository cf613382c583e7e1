// Integer expressions over loop variables and the core's number. Constants are folded as they are
// built, so generic code gives plain text for plain cases.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "isa/numbers/scalar.h"

namespace vusim::plan {

inline constexpr std::string_view kCoreVariable = "CORE";

enum class Language : std::uint8_t { Vasm, Cpp };

// Later entries hide earlier ones.
using Variables = std::vector<std::pair<std::string_view, std::int64_t>>;

class Expr {
 public:
  Expr(std::int64_t value = 0) : value_(value) {}
  static Expr variable(std::string_view name);

  friend Expr operator+(const Expr& a, const Expr& b);
  friend Expr operator-(const Expr& a, const Expr& b);
  friend Expr operator*(const Expr& a, const Expr& b);
  friend Expr operator/(const Expr& a, const Expr& b);
  friend Expr operator%(const Expr& a, const Expr& b);
  friend Expr smaller(const Expr& a, const Expr& b);
  friend Expr equal(const Expr& a, const Expr& b);
  friend Expr less(const Expr& a, const Expr& b);
  friend Expr at_most(const Expr& a, const Expr& b);
  friend Expr both(const Expr& a, const Expr& b);

  [[nodiscard]] bool constant() const { return node_ == nullptr; }
  [[nodiscard]] bool is(std::int64_t value) const { return constant() && value_ == value; }
  [[nodiscard]] bool is_variable() const;
  // Written alike.
  [[nodiscard]] bool same_as(const Expr& other) const;
  [[nodiscard]] std::int64_t evaluate(const Variables& variables = {}) const;
  [[nodiscard]] std::string text(Language language) const;

 private:
  struct Node;

  static Expr combine(Operator op, const Expr& a, const Expr& b);
  [[nodiscard]] std::string operand_text(Language language, int least_precedence) const;

  std::int64_t value_;
  std::shared_ptr<const Node> node_;
};

inline Expr divide_up(const Expr& a, std::int64_t b) { return (a + (b - 1)) / b; }

}  // namespace vusim::plan
