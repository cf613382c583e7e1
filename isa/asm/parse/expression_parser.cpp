#include "isa/asm/parse/expression_parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "isa/asm/limits.h"
#include "isa/diagnostics/spelling.h"

namespace vusim::vasm {
namespace {

struct BinaryOperator {
  std::string_view name;
  Operator op;
  int precedence;
};

// clang-format off
constexpr BinaryOperator kBinaryOperators[] = {
    {"||", Operator::LogicalOr, 1},
    {"&&", Operator::LogicalAnd, 2},
    {"|", Operator::BitOr, 3},
    {"^", Operator::BitXor, 4},
    {"&", Operator::BitAnd, 5},
    {"==", Operator::Equal, 6}, {"!=", Operator::NotEqual, 6},
    {"<", Operator::Less, 7}, {"<=", Operator::LessEqual, 7},
    {">", Operator::Greater, 7}, {">=", Operator::GreaterEqual, 7},
    {"<<", Operator::ShiftLeft, 8}, {">>", Operator::ShiftRight, 8},
    {"+", Operator::Add, 9}, {"-", Operator::Subtract, 9},
    {"*", Operator::Multiply, 10}, {"/", Operator::Divide, 10}, {"%", Operator::Remainder, 10},
};
// clang-format on

struct NamedOperator {
  std::string_view name;
  Operator op;
};

constexpr NamedOperator kUnaryOperators[] = {
    {"-", Operator::Negate}, {"!", Operator::LogicalNot}, {"~", Operator::BitNot}};

constexpr NamedOperator kFunctions[] = {
    {"ceil_div", Operator::CeilDiv}, {"align_up", Operator::AlignUp}, {"min", Operator::Min},
    {"max", Operator::Max},          {"abs", Operator::Abs},          {"sqrt", Operator::Sqrt}};

constexpr std::string_view kSizeOf = "sizeof";

struct FormulaFunction {
  std::string_view name;
  FormulaOp op;
  std::string_view arguments = "x";
};

// It becomes minimum(maximum(x, LOW), HIGH).
constexpr std::string_view kClip = "clip";

// clang-format off
constexpr FormulaFunction kFormulaFunctions[] = {
    {"abs", FormulaOp::Abs}, {"exp", FormulaOp::Exp}, {"log", FormulaOp::Log},
    {"sqrt", FormulaOp::Sqrt}, {"tanh", FormulaOp::Tanh}, {"erf", FormulaOp::Erf},
    {"round", FormulaOp::Round},
    {"maximum", FormulaOp::Maximum, "a, b"}, {"minimum", FormulaOp::Minimum, "a, b"},
    {kClip, FormulaOp::Maximum, "x, LOW, HIGH"}, {"where", FormulaOp::Where, "CONDITION, a, b"},
    {"sum", FormulaOp::Sum}, {"max", FormulaOp::Max}, {"min", FormulaOp::Min},
    {"mean", FormulaOp::Mean}, {"var", FormulaOp::Var},
    {"argmax", FormulaOp::Argmax}, {"argmin", FormulaOp::Argmin},
    {"cumsum", FormulaOp::Cumsum}, {"sort", FormulaOp::Sort}};
// clang-format on

template <class Row, std::size_t kCount>
const Row* find_row(const Row (&rows)[kCount], std::string_view name) {
  const Row* found = std::ranges::find(rows, name, &Row::name);
  return found == std::end(rows) ? nullptr : found;
}

const BinaryOperator* binary_operator(const Token& token) {
  return token.kind == TokenKind::Symbol ? find_row(kBinaryOperators, token.text) : nullptr;
}

[[noreturn]] void fail_unknown_function(const Token& function, bool in_formula) {
  std::vector<std::string> known;
  if (in_formula) {
    for (const FormulaFunction& row : kFormulaFunctions) known.emplace_back(row.name);
  } else {
    for (const NamedOperator& row : kFunctions) known.emplace_back(row.name);
    known.emplace_back(kSizeOf);
  }
  // The nearest name would give another value.
  const bool is_rsqrt = in_formula && lower_case(function.text) == "rsqrt";
  fail(
      function.column, fmt::format("unknown function {}", quote(function.text)),
      is_rsqrt ? "write 1 / sqrt(x)" : suggest(function.text, known, "use " + alternatives(known)));
}

}  // namespace

bool is_function(std::string_view name) {
  return name == kSizeOf || find_row(kFunctions, name) != nullptr;
}

bool is_binary_operator(const Token& token) { return binary_operator(token) != nullptr; }

std::string_view spelling_of(Operator op) {
  std::string_view spelling;
  const auto search = [&](const auto& rows) {
    for (const auto& row : rows) {
      if (row.op == op) spelling = row.name;
    }
  };
  search(kUnaryOperators);
  search(kBinaryOperators);
  search(kFunctions);
  return spelling;
}

NodeId ExpressionParser::add(Node node) {
  for (const NodeId operand : node.operands) {
    if (operand != NodeId::None) node.height = std::max(node.height, tree_[operand].height + 1);
  }
  if (node.height > kMaxOperatorChain) {
    fail(Code::Limit, node.column,
         fmt::format("this expression chains more than {} operators", kMaxOperatorChain),
         "split it with .set");
  }
  if (tree_.nodes.size() == kMaxTerms) {
    fail(Code::Limit, node.column, fmt::format("the program has more than {} terms", kMaxTerms),
         "use loops, and give large data with --in");
  }
  tree_.nodes.push_back(node);
  return static_cast<NodeId>(tree_.nodes.size() - 1);
}

NodeId ExpressionParser::literal(Number number, int column) {
  return add({.kind = NodeKind::Literal, .column = column, .number = number});
}

NodeId ExpressionParser::operation(Operator op, int column, NodeId a, NodeId b, NodeId c) {
  return add({.kind = NodeKind::Operation, .op = op, .column = column, .operands = {a, b, c}});
}

void ExpressionParser::descend() {
  if (nesting_++ <= kMaxNesting) return;
  fail(Code::Limit, tokens_.peek().column,
       fmt::format("this expression is nested more than {} deep", kMaxNesting),
       "split it with .set");
}

NodeId ExpressionParser::expression() {
  descend();
  NodeId result = binary(0);
  if (const int column = tokens_.peek().column; tokens_.accept("?")) {
    const NodeId if_true = expression();
    tokens_.expect(":", "write CONDITION ? A : B");
    result = operation(Operator::Conditional, column, result, if_true, expression());
  }
  --nesting_;
  return result;
}

NodeId ExpressionParser::formula() {
  in_formula_ = true;
  const NodeId result = expression();
  in_formula_ = false;
  return result;
}

NodeId ExpressionParser::name(std::string_view what, std::string_view fix) {
  if (is_reserved(tokens_.peek().text)) tokens_.fail_expecting(what, fix);
  const Token& token = tokens_.expect_name(what, fix);
  return add({.kind = NodeKind::Name, .column = token.column, .name = names_.use(token, site_)});
}

NodeId ExpressionParser::macro_argument() {
  const Token& token = tokens_.peek();
  const bool alone = tokens_.peek(1).is(",") || tokens_.peek(1).kind == TokenKind::End;
  if (token.kind != TokenKind::Name || !alone || is_reserved(token.text)) return expression();
  tokens_.take();
  return add({.kind = NodeKind::Name, .column = token.column, .name = names_.mention(token.text)});
}

NodeId ExpressionParser::binary(int lowest_precedence) {
  NodeId left = unary();
  while (true) {
    const BinaryOperator* found = binary_operator(tokens_.peek());
    if (found == nullptr || found->precedence < lowest_precedence) return left;
    const int column = tokens_.take().column;
    left = operation(found->op, column, left, binary(found->precedence + 1));
  }
}

NodeId ExpressionParser::unary() {
  while (tokens_.accept("+")) continue;
  const Token& token = tokens_.peek();
  const NamedOperator* sign =
      token.kind == TokenKind::Symbol ? find_row(kUnaryOperators, token.text) : nullptr;
  if (sign == nullptr) return primary();
  tokens_.take();
  descend();
  const NodeId operand = unary();
  --nesting_;
  return operation(sign->op, token.column, operand);
}

NodeId ExpressionParser::primary() {
  const Token& token = tokens_.peek();
  if (token.kind == TokenKind::Literal) return literal(tokens_.take().number, token.column);
  if (token.kind == TokenKind::Name) {
    tokens_.take();
    return tokens_.accept("(") ? call(token) : named(token);
  }
  if (!tokens_.accept("(")) {
    tokens_.fail_expecting("a value", token.is("*") ? "there is no '**'; multiply instead"
                                                    : "write a number, a name or '(' here");
  }
  const NodeId inner = expression();
  tokens_.expect(")", fmt::format("close the '(' of column {}", token.column));
  return inner;
}

NodeId ExpressionParser::named(const Token& token) {
  const int column = token.column;
  if (token.text == "inf") return literal(std::numeric_limits<double>::infinity(), column);
  if (token.text == "nan") return literal(std::numeric_limits<double>::quiet_NaN(), column);
  if (const std::optional<std::uint8_t> index = find_register(token.text)) {
    return add({.kind = NodeKind::Register, .column = column, .number = std::int64_t{*index}});
  }
  if (const std::optional<Space> space = find_space(token.text)) {
    tokens_.expect("+", fmt::format("write a raw address as {}+BYTES", token.text));
    return add({.kind = NodeKind::Raw,
                .space = *space,
                .column = column,
                .operands = {expression(), NodeId::None, NodeId::None}});
  }
  const NodeId node =
      add({.kind = NodeKind::Name, .column = column, .name = names_.use(token, site_)});
  return tokens_.accept("[") ? indexed(node) : node;
}

NodeId ExpressionParser::list() {
  const NodeId first = expression();
  if (!tokens_.accept(",")) return first;
  descend();
  const NodeId rest = list();
  --nesting_;
  return add({.kind = NodeKind::List,
              .column = tree_[first].column,
              .operands = {first, rest, NodeId::None}});
}

NodeId ExpressionParser::indexed(NodeId buffer) {
  const NodeId indices = list();
  tokens_.expect("]", "write x[ELEMENT] or x[ROW, COLUMN]");
  return add({.kind = NodeKind::Index,
              .column = tree_[buffer].column,
              .operands = {buffer, indices, NodeId::None}});
}

NodeId ExpressionParser::call(const Token& function) {
  const std::string name = lower_case(function.text);
  if (const FormulaFunction* row = find_row(kFormulaFunctions, name); row && in_formula_) {
    return formula_call(function, row->op, row->arguments);
  }
  if (!is_function(name)) fail_unknown_function(function, in_formula_);

  const NamedOperator* row = find_row(kFunctions, name);
  const bool two = row != nullptr && operand_count(row->op) == 2;
  const std::string usage = fmt::format("write {}({})", name, two ? "A, B" : "A");
  NodeId result = expression();
  if (row == nullptr) {
    result = add({.kind = NodeKind::SizeOf,
                  .column = function.column,
                  .operands = {result, NodeId::None, NodeId::None}});
  } else if (two) {
    const bool takes_more = row->op == Operator::Min || row->op == Operator::Max;
    tokens_.expect(",", usage);
    do {
      result = operation(row->op, function.column, result, expression());
    } while (takes_more && tokens_.accept(","));
  } else {
    result = operation(row->op, function.column, result);
  }
  tokens_.expect(")", usage);
  return result;
}

NodeId ExpressionParser::function_node(FormulaOp op, int column, NodeId a, NodeId b, NodeId c) {
  return add({.kind = NodeKind::Function, .function = op, .column = column, .operands = {a, b, c}});
}

NodeId ExpressionParser::axis_argument(const Token& function, const std::string& usage) {
  if (!tokens_.at_key() || lower_case(tokens_.peek().text) != "axis") {
    const std::string name = lower_case(function.text);
    std::string fix = "a reduction's second argument is always axis=; " + usage;
    if (name == "max" || name == "min") fix += fmt::format("; of two values, {}imum(a, b)", name);
    tokens_.fail_expecting("'axis='", fix);
  }
  tokens_.take();
  tokens_.take();
  // A bracket that holds a comma is a list of axes; any other starts an expression.
  std::size_t ahead = 0;
  for (int depth = 0; tokens_.peek(ahead).kind != TokenKind::End; ++ahead) {
    depth += (tokens_.peek(ahead).is("(") ? 1 : 0) - (tokens_.peek(ahead).is(")") ? 1 : 0);
    if (depth <= 0) return expression();
    if (depth == 1 && tokens_.peek(ahead).is(",")) break;
  }
  constexpr std::string_view kUsage = "write several axes as axis=(1, 2)";
  tokens_.expect("(", kUsage);
  const NodeId axes = list();
  tokens_.expect(")", kUsage);
  return axes;
}

NodeId ExpressionParser::formula_call(const Token& function, FormulaOp op,
                                      std::string_view arguments) {
  std::string usage = fmt::format("write {}({})", function.text, arguments);
  if (takes_axis(op)) usage += fmt::format(" or {}(x, axis=1)", function.text);
  std::array operands{expression(), NodeId::None, NodeId::None};
  for (int i = 1; i <= std::ranges::count(arguments, ','); ++i) {
    tokens_.expect(",", usage);
    operands[i] = expression();
  }
  if (takes_axis(op) && tokens_.accept(",")) operands[1] = axis_argument(function, usage);
  if (takes_axis(op) && tokens_.peek().is(",")) {
    usage += "; there are no other options, and it broadcasts as with keepdims=True";
  }
  tokens_.expect(")", usage);
  const int column = function.column;
  if (lower_case(function.text) == kClip) {
    return function_node(FormulaOp::Minimum, column,
                         function_node(op, column, operands[0], operands[1]), operands[2]);
  }
  return function_node(op, column, operands[0], operands[1], operands[2]);
}

}  // namespace vusim::vasm
