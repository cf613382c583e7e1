#include "tools/plan/formula/graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/plan/formula/term_text.h"

namespace vusim::plan {
namespace {

double fold_constants(Opcode opcode, double a, double b) {
  // clang-format off
  switch (opcode) {
    case Opcode::Add: return a + b;
    case Opcode::Sub: return a - b;
    case Opcode::Mul: return a * b;
    case Opcode::Div: return a / b;
    case Opcode::Max: return std::max(a, b);
    case Opcode::Min: return std::min(a, b);
    case Opcode::Abs: return std::abs(a);
    case Opcode::Exp: return std::exp(a);
    case Opcode::Ln: return std::log(a);
    case Opcode::Sqrt: return std::sqrt(a);
    default: return std::nearbyint(a);
  }
  // clang-format on
}

class GraphBuilder {
 public:
  GraphBuilder(const PlanRequest& request, const Frame& frame, bool one_row)
      : formula_(request.formula.value()), frame_(frame), from_(request.from), one_row_(one_row) {}

  Graph build() {
    const std::vector<std::string> texts = term_texts(formula_);
    std::vector<NodeId> stack;
    for (std::size_t index = 0; index < formula_.steps.size(); ++index) {
      const auto first = stack.end() - operand_count(formula_.steps[index].op);
      const NodeId result = lower(index, {first, stack.end()});
      stack.erase(first, stack.end());
      stack.push_back(result);
      if (graph_.texts[result].empty()) graph_.texts[result] = texts[index];
      name_inner_reductions(texts[index]);
    }
    std::vector<bool> needed(finish(stack.back()) + 1);
    needed.back() = true;
    for (NodeId id = needed.size(); id-- > 0;) {
      if (!needed[id]) continue;
      graph_.live.insert(graph_.live.begin(), id);
      for (const NodeId operand : at(id).operands) needed[operand] = true;
    }
    return std::move(graph_);
  }

 private:
  [[nodiscard]] Node at(NodeId id) const { return graph_.nodes[id]; }
  [[nodiscard]] bool is_number(NodeId id) const { return at(id).kind == Node::Kind::Number; }
  [[nodiscard]] bool is_constant(NodeId id) const {
    return is_number(id) && !at(id).literal.plus_length;
  }

  NodeId append(Node node) {
    graph_.nodes.push_back(std::move(node));
    graph_.texts.emplace_back();
    return graph_.nodes.size() - 1;
  }

  // Those that a mean, a variance or an index is made of.
  void name_inner_reductions(const std::string& term) {
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
      if (at(id).kind != Node::Kind::Reduce || !graph_.texts[id].empty()) continue;
      graph_.texts[id] =
          fmt::format("{} for {}", at(id).opcode == Opcode::Add ? "a sum" : "the extreme", term);
    }
  }

  // It varies as any of its operands does.
  NodeId add(Node node) {
    for (const NodeId operand : node.operands) {
      node.by_row |= at(operand).by_row && node.kind != Node::Kind::Reduce;
      node.by_column |= at(operand).by_column && node.kind != Node::Kind::Reduce;
      node.per_group |= at(operand).per_group;
      node.level = std::max(node.level, at(operand).level);
    }
    const auto known = std::ranges::find(graph_.nodes, node);
    return known == graph_.nodes.end() ? append(std::move(node)) : known - graph_.nodes.begin();
  }

  NodeId number(double value) { return add({.kind = Node::Kind::Number, .literal = {value}}); }

  NodeId length(double more) {
    const Expr& size = frame_.reduced().size;
    if (size.constant()) return number(static_cast<double>(size.evaluate()) + more);
    return add({.kind = Node::Kind::Number, .literal = {more, true}});
  }

  [[nodiscard]] Node shaped_as(std::size_t tensor) const {
    const auto varies = [&](const Dimension& batch) { return batch.varies(tensor); };
    return {
        .by_row = frame_.rows.varies(tensor),
        .by_column = frame_.columns.varies(tensor),
        .per_group = frame_.kept().varies(tensor) || std::ranges::any_of(frame_.batches, varies)};
  }

  // Bytes convert through f16 only.
  NodeId convert(NodeId value, DataType type) {
    const DataType from = at(value).type;
    if (from == type) return value;
    const bool direct = from == DataType::F16 || type == DataType::F16 ||
                        std::min(bits_of(from), bits_of(type)) > 8;
    if (!direct) return convert(convert(value, DataType::F16), type);
    const bool exact = bits_of(type) > bits_of(from);
    return add({.opcode = Opcode::Cast,
                .operands = {value},
                .mode = static_cast<std::uint8_t>(exact ? RoundMode::None : RoundMode::Rint),
                .type = type});
  }

  NodeId input(std::size_t tensor) {
    Node node = shaped_as(tensor);
    node.kind = Node::Kind::Input;
    node.tensor = tensor;
    node.type = formula_.tensors[tensor].type;
    return convert(add(node), DataType::F32);
  }

  // The value in a form that an instruction with a result of this shape can read.
  NodeId readable(NodeId value, bool by_row, bool by_column) {
    const Node node = at(value);
    const bool repeated = !node.by_column && (by_column || (by_row && !node.by_row));
    if (is_number(value)) {
      return add({.opcode = Opcode::Duplicate, .literal = node.literal, .spread = repeated});
    }
    return repeated ? add({.opcode = Opcode::Brcb, .operands = {value}, .spread = true}) : value;
  }

  NodeId copy(NodeId value, bool by_row, bool by_column) {
    Node node{.opcode = Opcode::Duplicate, .literal = at(value).literal};
    if (!is_number(value))
      node = {.operands = {readable(value, by_row, by_column)}, .literal = {1}};
    node.by_row = by_row;
    node.by_column = by_column;
    return add(node);
  }

  // With an element of its own in every place of this shape.
  NodeId expanded(NodeId value, bool by_row, bool by_column) {
    const Node node = at(value);
    const bool suits =
        node.by_column == by_column && (node.by_row == by_row || (one_row_ && by_column));
    return suits && !is_number(value) ? value : copy(value, by_row, by_column);
  }

  // The same with the tile's own pitch, as comparing and selecting run straight through.
  NodeId packed(NodeId value, const Node& shape) {
    const bool foreign = from_ == Space::Ub && at(value).kind == Node::Kind::Input;
    return foreign ? copy(value, shape.by_row, shape.by_column)
                   : expanded(value, shape.by_row, shape.by_column);
  }

  [[nodiscard]] Node widest(const std::vector<NodeId>& values) const {
    Node shape;
    for (const NodeId value : values) {
      shape.by_row |= at(value).by_row;
      shape.by_column |= at(value).by_column;
    }
    return shape;
  }

  NodeId unary(Opcode opcode, NodeId a) {
    if (is_constant(a)) return number(fold_constants(opcode, at(a).literal.value, 0));
    const RoundMode mode = opcode == Opcode::Cast ? RoundMode::Rint : RoundMode::None;
    return add({.opcode = opcode, .operands = {a}, .mode = static_cast<std::uint8_t>(mode)});
  }

  NodeId with_constant(Opcode opcode, NodeId a, double value) {
    using enum Opcode;
    if (opcode == Sub) return with_constant(Add, a, -value);
    if (opcode == Div) return with_constant(Mul, a, 1 / value);
    if (opcode == Mul && value == 1) return a;
    const Opcode form = opcode == Add ? Adds : opcode == Mul ? Muls : opcode == Max ? Maxs : Mins;
    return add({.opcode = form, .operands = {a}, .literal = {value}});
  }

  // One over it cannot overflow: it is a root, or the sum of a softmax, which is at least 1.
  [[nodiscard]] bool has_safe_reciprocal(NodeId id) const {
    const auto is = [&](NodeId node, Node::Kind kind, Opcode opcode) {
      return at(node).kind == kind && at(node).opcode == opcode;
    };
    if (is(id, Node::Kind::Compute, Opcode::Sqrt)) return true;
    if (!is(id, Node::Kind::Reduce, Opcode::Add)) return false;
    const NodeId term = at(id).operands[0];
    if (!is(term, Node::Kind::Compute, Opcode::Exp)) return false;
    const NodeId shifted = at(term).operands[0];
    if (!is(shifted, Node::Kind::Compute, Opcode::Sub)) return false;
    NodeId peak = at(shifted).operands[1];
    if (is(peak, Node::Kind::Compute, Opcode::Brcb)) peak = at(peak).operands[0];
    return is(peak, Node::Kind::Reduce, Opcode::Max) &&
           at(peak).operands[0] == at(shifted).operands[0];
  }

  NodeId binary(Opcode opcode, NodeId a, NodeId b) {
    using enum Opcode;
    if (is_constant(a) && is_constant(b)) {
      return number(fold_constants(opcode, at(a).literal.value, at(b).literal.value));
    }
    const double right = at(b).literal.value;
    if (is_constant(b) && (opcode != Div || std::isnormal(static_cast<float>(1 / right)))) {
      return with_constant(opcode, a, right);
    }
    if (is_constant(a) && opcode == Sub) return binary(Add, with_constant(Mul, b, -1), a);
    if (is_constant(a) && opcode != Div) return binary(opcode, b, a);
    const Node shape = widest({a, b});
    const bool repeated = shape.by_row && shape.by_column && !(at(b).by_row && at(b).by_column);
    if (opcode == Div && repeated && has_safe_reciprocal(b)) {
      return binary(Mul, a, binary(Div, number(1), b));
    }
    return add({.opcode = opcode,
                .operands = {readable(a, shape.by_row, shape.by_column),
                             readable(b, shape.by_row, shape.by_column)}});
  }

  // `then` where `a MODE b` holds. A NaN fails every comparison, also the chip's `ne`.
  NodeId choose(CompareMode mode, NodeId a, NodeId b, NodeId then, NodeId otherwise) {
    if (mode == CompareMode::Ne) return choose(CompareMode::Eq, a, b, otherwise, then);
    const Node shape = widest({a, b, then, otherwise});
    const auto either = [&](Opcode opcode, NodeId first, NodeId second) {
      Node node{.opcode = opcode, .operands = {packed(first, shape)}};
      if (!is_number(second)) node.operands.push_back(packed(second, shape));
      if (is_number(second)) node.opcode = scalar_form(opcode).value();
      if (is_number(second)) node.literal = at(second).literal;
      return node;
    };
    // A single row can be compared with one block again and again.
    const bool spreads = one_row_ && shape.by_column && !is_number(b) && !at(b).by_column;
    Node comparison = spreads
                          ? Node{.opcode = Opcode::Compare,
                                 .operands = {packed(a, shape), readable(b, shape.by_row, true)}}
                          : either(Opcode::Compare, a, b);
    comparison.mode = static_cast<std::uint8_t>(mode);
    comparison.type = DataType::U8;
    const NodeId bits = add(comparison);
    Node selection = either(Opcode::Select, then, otherwise);
    selection.operands.push_back(bits);
    return add(selection);
  }

  NodeId condition(CompareMode mode, NodeId a, NodeId b) {
    const NodeId truth = choose(mode, a, b, number(1), number(0));
    tests_.push_back({truth, mode, a, b});
    return truth;
  }

  NodeId where(NodeId truth, NodeId then, NodeId otherwise) {
    const auto test = std::ranges::find(tests_, truth, &Test::truth);
    if (test == tests_.end()) return choose(CompareMode::Ne, truth, number(0), then, otherwise);
    return choose(test->mode, test->a, test->b, then, otherwise);
  }

  NodeId as_truth(NodeId value) { return where(value, number(1), number(0)); }

  NodeId hyperbolic_tangent(NodeId x) {
    using enum Opcode;
    constexpr double kFlat = 20;  // beyond it the result is 1, and the exponential overflows
    const NodeId grown = unary(Exp, with_constant(Mul, binary(Min, x, number(kFlat)), 2));
    return binary(Div, binary(Sub, grown, number(1)), binary(Add, grown, number(1)));
  }

  // Abramowitz and Stegun, 7.1.26, which is off by at most 1.5e-7.
  NodeId error_function(NodeId x) {
    using enum Opcode;
    constexpr double kScale = 0.3275911;
    constexpr std::array kTerms{-1.453152027, 1.421413741, -0.284496736, 0.254829592};
    constexpr double kLeading = 1.061405429;
    const NodeId t =
        binary(Div, number(1), binary(Add, binary(Mul, unary(Abs, x), number(kScale)), number(1)));
    NodeId series = binary(Mul, t, number(kLeading));
    for (const double term : kTerms) series = binary(Mul, binary(Add, series, number(term)), t);
    const NodeId rest = binary(Mul, series, unary(Exp, binary(Mul, binary(Mul, x, x), number(-1))));
    const NodeId below = binary(Sub, rest, number(1));
    return choose(CompareMode::Lt, x, number(0), below, binary(Mul, below, number(-1)));
  }

  NodeId reduce(Opcode opcode, NodeId value) {
    const NodeId operand = expanded(value, true, true);
    return add({.kind = Node::Kind::Reduce,
                .opcode = opcode,
                .operands = {operand},
                .by_row = frame_.along_rows,
                .by_column = !frame_.along_rows,
                .per_group = true,
                .level = at(operand).level + 1});
  }

  NodeId mean(NodeId value) { return binary(Opcode::Div, reduce(Opcode::Add, value), length(0)); }

  // The least of the positions that hold the extreme.
  NodeId first_index(Opcode extreme, NodeId value) {
    const NodeId position = add(
        {.kind = Node::Kind::Index, .by_row = !frame_.along_rows, .by_column = frame_.along_rows});
    return reduce(Opcode::Min,
                  choose(CompareMode::Eq, value, reduce(extreme, value), position, length(-1)));
  }

  NodeId lower_reduction(std::size_t index, NodeId value) {
    using enum FormulaOp;
    const FormulaOp op = formula_.steps[index].op;
    if (axes_reduced_by(formula_.steps, index).bits == 0) {
      return finds_index(op) ? number(0) : op == Var ? binary(Opcode::Sub, value, value) : value;
    }
    if (finds_index(op)) return first_index(op == Argmax ? Opcode::Max : Opcode::Min, value);
    if (op == Mean) return mean(value);
    if (op != Var)
      return reduce(op == Sum ? Opcode::Add : op == Max ? Opcode::Max : Opcode::Min, value);
    const NodeId deviation = binary(Opcode::Sub, value, mean(value));
    return mean(binary(Opcode::Mul, deviation, deviation));
  }

  NodeId lower(std::size_t index, const std::vector<NodeId>& of) {
    using enum FormulaOp;
    const FormulaStep& step = formula_.steps[index];
    // clang-format off
    switch (step.op) {
      case Constant: return number(step.constant);
      case Input: return input(static_cast<std::size_t>(step.input));
      case Negate: return binary(Opcode::Mul, of[0], number(-1));
      case Abs: return unary(Opcode::Abs, of[0]);
      case Exp: return unary(Opcode::Exp, of[0]);
      case Log: return unary(Opcode::Ln, of[0]);
      case Sqrt: return unary(Opcode::Sqrt, of[0]);
      case Round: return unary(Opcode::Cast, of[0]);
      case Tanh: return is_constant(of[0]) ? number(std::tanh(at(of[0]).literal.value))
                                           : hyperbolic_tangent(of[0]);
      case Erf: return error_function(of[0]);
      case Add: return binary(Opcode::Add, of[0], of[1]);
      case Subtract: return binary(Opcode::Sub, of[0], of[1]);
      case Multiply: return binary(Opcode::Mul, of[0], of[1]);
      case Divide: return binary(Opcode::Div, of[0], of[1]);
      case Maximum: return binary(Opcode::Max, of[0], of[1]);
      case Minimum: return binary(Opcode::Min, of[0], of[1]);
      case Less: return condition(CompareMode::Lt, of[0], of[1]);
      case LessEqual: return condition(CompareMode::Le, of[0], of[1]);
      case Greater: return condition(CompareMode::Gt, of[0], of[1]);
      case GreaterEqual: return condition(CompareMode::Ge, of[0], of[1]);
      case Equal: return condition(CompareMode::Eq, of[0], of[1]);
      case NotEqual: return condition(CompareMode::Ne, of[0], of[1]);
      case And: return binary(Opcode::Mul, as_truth(of[0]), as_truth(of[1]));
      case Or: return binary(Opcode::Max, as_truth(of[0]), as_truth(of[1]));
      case Where: return where(of[0], of[1], of[2]);
      default: return lower_reduction(index, of[0]);
    }
    // clang-format on
  }

  // An ordinary instruction of the output's shape, which can write wherever that lies.
  NodeId finish(NodeId value) {
    const Node shape = shaped_as(formula_.tensors.size() - 1);
    const DataType type = formula_.output().type;
    const Node last = at(value);
    const bool writes =
        type != DataType::F32 || (last.kind == Node::Kind::Compute && !last.is_choice());
    if (!writes || is_number(value) || last.by_row != shape.by_row ||
        last.by_column != shape.by_column) {
      value = copy(value, shape.by_row, shape.by_column);
    }
    value = convert(value, type);
    Node root = at(value);
    root.per_group = true;
    const std::string text = graph_.texts[value];
    append(root);
    graph_.texts.back() = text.empty() ? formula_.output().name : text;
    return graph_.nodes.size() - 1;
  }

  // A comparison whose 0 or 1 a `where` need not compute.
  struct Test {
    NodeId truth;
    CompareMode mode;
    NodeId a;
    NodeId b;
  };

  const FormulaRequest& formula_;
  const Frame& frame_;
  Space from_;
  bool one_row_;
  Graph graph_;
  std::vector<Test> tests_;
};

}  // namespace

std::vector<NodeId> Graph::reductions(int level) const {
  std::vector<NodeId> found;
  std::ranges::copy_if(live, std::back_inserter(found), [&](NodeId id) {
    return nodes[id].kind == Node::Kind::Reduce && nodes[id].level == level;
  });
  return found;
}

bool Graph::chooses() const {
  return std::ranges::any_of(live, [&](NodeId id) { return nodes[id].is_choice(); });
}

Graph graph_of(const PlanRequest& request, const Frame& frame, bool one_row) {
  return GraphBuilder(request, frame, one_row).build();
}

}  // namespace vusim::plan
