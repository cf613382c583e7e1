// An `.expect` formula, with its parameters already replaced by their values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "isa/table/op.h"
#include "isa/trace/shape.h"

namespace vusim {

// clang-format off
enum class FormulaOp : std::uint8_t {
  Constant, Input,
  Negate, Abs, Exp, Log, Sqrt, Tanh, Erf, Round,
  Add, Subtract, Multiply, Divide, Maximum, Minimum,
  Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, And, Or,  // each gives 0 or 1
  Where,
  Cumsum, Sort,
  Sum, Max, Min, Mean, Var, Argmax, Argmin,
};
// clang-format on

constexpr bool is_summation(FormulaOp op) { return op == FormulaOp::Sum || op == FormulaOp::Mean; }
constexpr bool is_condition(FormulaOp op) { return op >= FormulaOp::Less && op <= FormulaOp::Or; }
constexpr bool finds_index(FormulaOp op) { return op >= FormulaOp::Argmax; }
constexpr bool reduces(FormulaOp op) { return op >= FormulaOp::Sum; }
// The others work on each element alone.
constexpr bool takes_axis(FormulaOp op) { return op >= FormulaOp::Cumsum; }

constexpr int operand_count(FormulaOp op) {
  if (op <= FormulaOp::Input) return 0;
  if (op == FormulaOp::Where) return 3;
  return op >= FormulaOp::Add && op <= FormulaOp::Or ? 2 : 1;
}

// A set of axes. They count from the last, which is how broadcasting lines shapes up.
struct Axes {
  std::uint8_t bits = 0;

  static constexpr Axes every() { return {0xFF}; }
  // 0 runs along the rows, and 1 down the columns.
  static constexpr Axes from_last(int axis) { return {static_cast<std::uint8_t>(1U << axis)}; }
  [[nodiscard]] constexpr bool has_from_last(int axis) const { return (bits >> axis & 1) != 0; }
  bool operator==(const Axes&) const = default;
};

// A shape's dimensions from the last to the first, and then ones.
using Extents = std::array<std::int64_t, kMaxRank>;
Extents extents_of(const Shape& shape);

bool broadcasts_to(const Shape& from, const Shape& to);
// Each axis is the longer of the two. Their product must fit an integer.
Shape broadcast(const Shape& a, const Shape& b);
// The axes stay, with length 1, so that the result broadcasts back.
Shape reduced(const Shape& operand, Axes axes);

struct FormulaStep {
  FormulaOp op = FormulaOp::Constant;
  double constant = 0;
  BufferId input = BufferId::Raw;
  // Where `takes_axis(op)`. Over every axis, Cumsum and the indices take their operand as flat.
  Axes axes = Axes::every();
  Shape shape{1, 1};  // of its result
};

// In postfix order.
using Formula = std::vector<FormulaStep>;

struct Expectation {
  BufferId buffer = BufferId::Raw;
  Formula formula;
  std::string text;  // the formula as written
  std::optional<double> rtol;
  std::optional<double> atol;
  SiteId site = SiteId::None;
};

}  // namespace vusim
