// An `.expect` formula, with its parameters already replaced by their values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "isa/table/op.h"

namespace vusim {

// clang-format off
enum class FormulaOp : std::uint8_t {
  Constant, Input,
  Negate, Abs, Exp, Log, Sqrt,
  Add, Subtract, Multiply, Divide,
  Sum, Max, Min, Mean, Argmax, Argmin,
};
// clang-format on

constexpr bool is_summation(FormulaOp op) { return op == FormulaOp::Sum || op == FormulaOp::Mean; }

struct FormulaStep {
  FormulaOp op = FormulaOp::Constant;
  double constant = 0;
  BufferId input = BufferId::Raw;
  // Of a reduction, on its operand taken as a matrix (a vector is one row): 0 runs down the
  // columns and 1 along the rows. Without it, everything is reduced.
  std::optional<int> axis;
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
