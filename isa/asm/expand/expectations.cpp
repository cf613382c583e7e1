#include "isa/asm/expand/expectations.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/asm/limits.h"
#include "isa/asm/parse/expression_parser.h"

namespace vusim::vasm {
namespace {

struct TermShape {
  Shape shape{1, 1};
  // A vector, or the line that reducing a matrix leaves. A reduction's axis=0 and axis=-1 both run
  // along it, whichever way it lies.
  bool is_vector = true;
};

std::string shape_text(const Shape& shape) { return bracketed(shape.dimensions()); }

bool is_line(const Shape& shape) { return squeezed(shape.dimensions()).size() <= 1; }

// The elements come in the same order, and no axis could be taken for another.
bool reshapes_to(const Shape& result, const Shape& buffer) {
  if (result.elements() != buffer.elements()) return false;
  const bool rows_merge =
      result.columns == buffer.columns && std::min(result.rank(), buffer.rank()) == 2;
  return is_line(result) || is_line(buffer) || rows_merge ||
         squeezed(result.dimensions()) == squeezed(buffer.dimensions());
}

std::optional<FormulaOp> formula_op(Operator op) {
  // clang-format off
  switch (op) {
    case Operator::Negate: return FormulaOp::Negate;
    case Operator::Add: return FormulaOp::Add;
    case Operator::Subtract: return FormulaOp::Subtract;
    case Operator::Multiply: return FormulaOp::Multiply;
    case Operator::Divide: return FormulaOp::Divide;
    case Operator::Less: return FormulaOp::Less;
    case Operator::LessEqual: return FormulaOp::LessEqual;
    case Operator::Greater: return FormulaOp::Greater;
    case Operator::GreaterEqual: return FormulaOp::GreaterEqual;
    case Operator::Equal: case Operator::LogicalNot: return FormulaOp::Equal;
    case Operator::NotEqual: return FormulaOp::NotEqual;
    case Operator::LogicalAnd: return FormulaOp::And;
    case Operator::LogicalOr: return FormulaOp::Or;
    case Operator::Conditional: return FormulaOp::Where;
    default: return std::nullopt;
  }
  // clang-format on
}

class FormulaBuilder {
 public:
  FormulaBuilder(Context& context, Formula& formula, std::int64_t expected_elements)
      : context_(context),
        formula_(formula),
        most_elements_(std::max(kMaxOuterProduct, expected_elements)) {}

  TermShape emit(NodeId id) {
    const Node& node = context_.tree[id];
    if (node.kind == NodeKind::Function) {
      return takes_axis(node.function) ? emit_along_axis(node) : emit_each(node, node.function);
    }
    if (node.kind == NodeKind::Operation) {
      const std::optional<FormulaOp> op = formula_op(node.op);
      if (op == FormulaOp::Where && !reads_data(node.operands[0])) {
        return emit(node.operands[context_.values.truth(node.operands[0]) ? 1 : 2]);
      }
      // A condition on parameters is the assembler's: it compares types, and divides as C does.
      if (op && (!is_condition(*op) || reads_data(id))) return emit_each(node, *op);
      if (!op && reads_data(id)) {
        fail(start_column(context_.tree, id),
             fmt::format("a formula cannot apply {} to data", quote(spelling_of(node.op))),
             "use + - * /, comparisons and ?:, and join conditions with && || !");
      }
    }
    if (node.kind == NodeKind::Index) {
      fail(node.column, "a formula cannot index a buffer",
           "declare the part as a buffer of its own");
    }
    const Value value = context_.values.value(id);
    if (std::holds_alternative<Address>(value)) return emit_input(id);
    formula_.push_back({FormulaOp::Constant, as_real(context_.values.as_number(value, id))});
    return {};
  }

 private:
  bool reads_data(NodeId id) {
    if (id == NodeId::None) return false;
    context_.charge(1);
    const Node& node = context_.tree[id];
    if (node.kind == NodeKind::Name) {
      const Binding& binding = context_.values[node.name];
      return binding.kind != Binding::Kind::Unbound &&
             std::holds_alternative<Address>(binding.value);
    }
    if (node.kind != NodeKind::Operation) {
      return node.kind == NodeKind::Function || node.kind == NodeKind::Index;
    }
    return std::ranges::any_of(node.operands, [&](NodeId operand) { return reads_data(operand); });
  }

  TermShape emit_input(NodeId node) {
    const BufferId id = context_.values.whole_buffer(node);
    const Buffer& buffer = context_.builder.trace()[id];
    if (!buffer.initialised) {
      fail(context_.tree[node].column,
           fmt::format("{} holds no data at the start, which is when a formula reads it",
                       quote(buffer.name)),
           "write the formula over the inputs");
    }
    formula_.push_back({.op = FormulaOp::Input, .input = id, .shape = buffer.shape});
    return {buffer.shape, !buffer.shape.matrix};
  }

  TermShape emit_each(const Node& node, FormulaOp op) {
    TermShape all = emit(node.operands[0]);
    for (int i = 1; i < operand_count(op); ++i) {
      if (node.operands[i] == NodeId::None) {
        formula_.emplace_back();  // `!x` is `x == 0`
        continue;
      }
      const TermShape next = emit(node.operands[i]);
      all.shape = checked_broadcast(all.shape, next.shape, node.column);
      all.is_vector = all.is_vector && next.is_vector && is_line(all.shape);
    }
    formula_.push_back({.op = op, .shape = all.shape});
    return all;
  }

  [[nodiscard]] Shape checked_broadcast(const Shape& a, const Shape& b, int column) const {
    const Extents left = extents_of(a);
    const Extents right = extents_of(b);
    double elements = 1;  // there may be more than an integer holds
    for (int axis = 0; axis < kMaxRank; ++axis) {
      if (left[axis] != right[axis] && left[axis] != 1 && right[axis] != 1) {
        fail(column, fmt::format("the shapes {} and {} do not match", shape_text(a), shape_text(b)),
             "counted from the last, each axis must be equally long on both sides, or have "
             "length 1 on one");
      }
      elements *= static_cast<double>(std::max(left[axis], right[axis]));
    }
    if (elements > static_cast<double>(std::max({most_elements_, a.elements(), b.elements()}))) {
      fail(Code::Limit, column,
           fmt::format("broadcasting {} against {} makes more than {} values", shape_text(a),
                       shape_text(b), most_elements_),
           "declare one value per row as [ROWS, 1]");
    }
    return broadcast(a, b);
  }

  TermShape emit_along_axis(const Node& node) {
    const TermShape operand = emit(node.operands[0]);
    const FormulaOp op = node.function;
    const Axes axes = read_axes(node, operand);
    TermShape result = operand;
    if (reduces(op)) {
      result = {reduced(operand.shape, axes), operand.shape.rank() <= 2};
    } else if (axes == Axes::every()) {
      result = {{1, operand.shape.elements()}};
    }
    formula_.push_back({.op = op, .axes = axes, .shape = result.shape});
    return result;
  }

  Axes read_axes(const Node& node, const TermShape& operand) {
    const FormulaOp op = node.function;
    NodeId list = node.operands[1];
    if (list == NodeId::None) return op == FormulaOp::Sort ? Axes::from_last(0) : Axes::every();
    const bool several = list_length(context_.tree, list) > 1;
    if (several && (!reduces(op) || finds_index(op))) {
      fail(start_column(context_.tree, list), "this function runs along one axis",
           "only sum, mean, var, max and min take several");
    }
    const int rank = operand.shape.rank();
    Axes axes;
    while (list != NodeId::None) {
      const NodeId item = take_from_list(context_.tree, list);
      const std::int64_t axis = context_.values.integer(item);
      const int column = start_column(context_.tree, item);
      if (axis < -rank || axis >= rank) fail_axis(column, operand.shape, axis);
      if (reduces(op) && operand.is_vector && !several && axis <= 0 && axis >= -1) {
        return Axes::every();
      }
      const int from_last = static_cast<int>(axis < 0 ? -1 - axis : rank - 1 - axis);
      if (axes.has_from_last(from_last)) {
        fail(column, fmt::format("axis {} is named twice", axis), "name each axis once");
      }
      axes.bits |= Axes::from_last(from_last).bits;
    }
    return axes;
  }

  [[noreturn]] static void fail_axis(int column, const Shape& shape, std::int64_t axis) {
    const int rank = shape.rank();
    if (rank > 2) {
      fail(column, fmt::format("the shape {} has no axis {}", shape_text(shape), axis),
           fmt::format("use 0 to {}, or -1 for the last", rank - 1));
    }
    fail(column, fmt::format("a {} has no axis {}", rank == 2 ? "matrix" : "vector", axis),
         rank == 2 ? "axis=0 runs down the columns, and axis=1 along the rows"
                   : "write axis=-1 or leave it out, or declare the input as [ROWS, COLUMNS]");
  }

  Context& context_;
  Formula& formula_;
  std::int64_t most_elements_;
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
  const Buffer& buffer = context.builder.trace()[expectation.buffer];
  FormulaBuilder builder(context, expectation.formula, buffer.shape.elements());
  const Shape result = builder.emit(statement.formula).shape;
  context.charge(kStepsPerStoredTerm * std::ssize(expectation.formula));
  if (!reshapes_to(result, buffer.shape) && !broadcasts_to(result, buffer.shape)) {
    fail(start_column(context.tree, statement.formula),
         fmt::format("the formula gives {} values, shaped {}, but {} has {}, shaped {}",
                     result.elements(), shape_text(result), quote(buffer.name),
                     buffer.shape.elements(), shape_text(buffer.shape)),
         "check the axis and the shapes; an input with one value per row is [ROWS, 1]");
  }
  return expectation;
}

}  // namespace vusim::vasm
