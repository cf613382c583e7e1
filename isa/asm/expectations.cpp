#include "isa/asm/expectations.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/asm/limits.h"

namespace vusim::vasm {
namespace {

// A reduced axis stays, with length 1, so that it broadcasts back; the result is no `matrix`.
constexpr Shape kOneValue{1, 1, false};

std::string shape_text(Shape shape) {
  if (shape.matrix || shape.rows > 1) return fmt::format("[{}, {}]", shape.rows, shape.columns);
  return fmt::format("[{}]", shape.columns);
}

bool is_line(Shape shape) { return shape.rows == 1 || shape.columns == 1; }

bool broadcasts_to(Shape from, Shape to) {
  return (from.rows == 1 || from.rows == to.rows) &&
         (from.columns == 1 || from.columns == to.columns);
}

bool fits(Shape result, Shape buffer) {
  const bool reshapes =
      result.elements() == buffer.elements() && (is_line(result) || is_line(buffer));
  return reshapes || broadcasts_to(result, buffer);
}

std::optional<FormulaOp> formula_op(Operator op) {
  // clang-format off
  switch (op) {
    case Operator::Negate: return FormulaOp::Negate;
    case Operator::Add: return FormulaOp::Add;
    case Operator::Subtract: return FormulaOp::Subtract;
    case Operator::Multiply: return FormulaOp::Multiply;
    case Operator::Divide: return FormulaOp::Divide;
    default: return std::nullopt;
  }
  // clang-format on
}

class FormulaBuilder {
 public:
  FormulaBuilder(Context& context, Formula& formula) : context_(context), formula_(formula) {}

  Shape emit(NodeId id) {
    const Node& node = context_.tree[id];
    if (node.kind == NodeKind::Function) return emit_function(node);
    if (node.kind == NodeKind::Operation) {
      if (const std::optional<FormulaOp> op = formula_op(node.op)) return emit_operation(node, *op);
      if (node.op == Operator::Conditional) {
        return emit(node.operands[context_.values.truth(node.operands[0]) ? 1 : 2]);
      }
    }
    if (node.kind == NodeKind::Index) {
      fail(node.column, "a formula cannot index a buffer",
           "declare the part as a buffer of its own");
    }
    const Value value = context_.values.value(id);
    if (std::holds_alternative<Address>(value)) return emit_input(id);
    formula_.push_back({FormulaOp::Constant, as_real(context_.values.as_number(value, id))});
    return kOneValue;
  }

 private:
  Shape emit_input(NodeId node) {
    const BufferId id = context_.values.whole_buffer(node);
    const Buffer& buffer = context_.builder.trace()[id];
    if (!buffer.initialised) {
      fail(context_.tree[node].column,
           fmt::format("{} holds no data at the start, which is when a formula reads it",
                       quote(buffer.name)),
           "write the formula over the inputs");
    }
    formula_.push_back({.op = FormulaOp::Input, .input = id});
    return buffer.shape;
  }

  Shape emit_operation(const Node& node, FormulaOp op) {
    const Shape a = emit(node.operands[0]);
    const Shape b = op == FormulaOp::Negate ? a : emit(node.operands[1]);
    formula_.push_back({op});
    Shape both{std::max(a.rows, b.rows), std::max(a.columns, b.columns)};
    both.matrix = a.matrix || b.matrix || !is_line(both);
    if (!broadcasts_to(a, both) || !broadcasts_to(b, both)) {
      fail(node.column,
           fmt::format("the shapes {} and {} do not match", shape_text(a), shape_text(b)),
           "each axis must be equally long on both sides, or have length 1 on one");
    }
    const bool outer = !broadcasts_to(both, a) && !broadcasts_to(both, b);
    if (outer && both.rows > kMaxOuterProduct / both.columns) {
      fail(Code::Limit, node.column,
           fmt::format("broadcasting {} against {} makes more than {} values", shape_text(a),
                       shape_text(b), kMaxOuterProduct),
           "declare one value per row as [ROWS, 1]");
    }
    return both;
  }

  Shape emit_function(const Node& node) {
    const Shape shape = emit(node.operands[0]);
    FormulaStep& step = formula_.emplace_back();
    step.op = node.function;
    if (node.function < FormulaOp::Sum) return shape;
    if (node.operands[1] == NodeId::None) return kOneValue;

    const std::int64_t axis = context_.values.integer(node.operands[1]);
    const std::int64_t dimensions = shape.matrix ? 2 : 1;
    if (axis < -dimensions || axis >= dimensions) {
      fail(start_column(context_.tree, node.operands[1]),
           fmt::format("a {} has no axis {}", shape.matrix ? "matrix" : "vector", axis),
           shape.matrix ? "axis=0 runs down the columns, and axis=1 along the rows"
                        : "leave the axis out, or declare the input as [ROWS, COLUMNS]");
    }
    if (!shape.matrix) return kOneValue;
    step.axis = static_cast<int>((axis + dimensions) % dimensions);
    return step.axis == 0 ? Shape{1, shape.columns} : Shape{shape.rows, 1};
  }

  Context& context_;
  Formula& formula_;
};

std::optional<double> read_tolerance(Context& context, NodeId node) {
  if (node == NodeId::None) return std::nullopt;
  const double tolerance = as_real(context.values.number(node));
  if (tolerance >= 0) return tolerance;
  fail(start_column(context.tree, node), fmt::format("{} is no tolerance", tolerance),
       "use 0 or more");
}

}  // namespace

Expectation build_expectation(const ExpectStatement& statement, Context& context) {
  Expectation expectation{.buffer = context.values.whole_buffer(statement.buffer),
                          .text = statement.text,
                          .rtol = read_tolerance(context, statement.rtol),
                          .atol = read_tolerance(context, statement.atol),
                          .site = context.site};
  const Shape result = FormulaBuilder(context, expectation.formula).emit(statement.formula);
  context.charge(kStepsPerStoredTerm * std::ssize(expectation.formula));
  const Buffer& buffer = context.builder.trace()[expectation.buffer];
  if (!fits(result, buffer.shape)) {
    fail(start_column(context.tree, statement.formula),
         fmt::format("the formula gives {} values, shaped {}, but {} has {}, shaped {}",
                     result.elements(), shape_text(result), quote(buffer.name),
                     buffer.shape.elements(), shape_text(buffer.shape)),
         "check the axis and the shapes; an input with one value per row is [ROWS, 1]");
  }
  return expectation;
}

}  // namespace vusim::vasm
