#include "isa/asm/expand/evaluator.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "isa/asm/fault.h"
#include "isa/asm/limits.h"
#include "isa/diagnostics/wording.h"

namespace vusim::vasm {
namespace {

// Far outside every memory, yet small enough that sums of a few cannot overflow.
constexpr double kFarthestAddress = 0x1p56;

bool is_number(const Value& value) {
  return std::holds_alternative<std::int64_t>(value) || std::holds_alternative<double>(value);
}

bool is_arithmetic(Operator op) {
  return op == Operator::Add || op == Operator::Subtract || op == Operator::Multiply ||
         op == Operator::Divide || op == Operator::Min || op == Operator::Max;
}

Address moved(Address address, std::int64_t count, Bytes unit, int column) {
  const double reached = static_cast<double>(address.byte.count()) +
                         static_cast<double>(count) * static_cast<double>(unit.count());
  if (std::abs(reached) > kFarthestAddress) {
    fail(Code::OutOfBounds, column, "this address lies far outside the memory",
         "check the arithmetic that gives it");
  }
  address.byte += unit * count;
  return address;
}

}  // namespace

Value to_value(Number number) {
  const auto* integer = std::get_if<std::int64_t>(&number);
  return integer != nullptr ? Value(*integer) : Value(std::get<double>(number));
}

bool identical(Number a, Number b) {
  const auto bits = [](auto number) { return std::bit_cast<std::uint64_t>(number); };
  return a.index() == b.index() && std::visit(bits, a) == std::visit(bits, b);
}

void Evaluator::start_core(CoreIndex core, CoreIndex cores) {
  bindings_.assign(tree_.names.size(), Binding{});
  (*this)[NameId::Core] = {Binding::Kind::Param, NameId::None, std::int64_t{core}};
  (*this)[NameId::Cores] = {Binding::Kind::Param, NameId::None, std::int64_t{cores}};
}

Value Evaluator::value(NodeId id) {
  const Node& node = tree_[id];
  switch (node.kind) {
    case NodeKind::Literal:
      return to_value(node.number);
    case NodeKind::Name:
      return named(node);
    case NodeKind::Register:
      return RegisterRead{static_cast<std::uint8_t>(std::get<std::int64_t>(node.number))};
    case NodeKind::Raw:
      return moved({.space = node.space}, integer(node.operands[0]), Bytes{1}, node.column);
    case NodeKind::Index:
      return indexed(node);
    case NodeKind::Operation:
      if (std::int64_t result = 0; plain_integer(id, result)) return result;
      return operated(node);
    case NodeKind::SizeOf:
      return size_in_bytes(node.operands[0]);
    case NodeKind::Function:
    case NodeKind::List:
      break;
  }
  fail(node.column, "a formula's function cannot stand here",
       "combine functions of the inputs only with + - * /, comparisons, && || ! and ?:");
}

// Most of a loop's arithmetic is indices, which need none of the care that other values do.
bool Evaluator::plain_integer(NodeId id, std::int64_t& result) {
  const Node& node = tree_[id];
  const std::int64_t* leaf = nullptr;
  if (node.kind == NodeKind::Literal) leaf = std::get_if<std::int64_t>(&node.number);
  if (node.kind == NodeKind::Name) {
    const Binding& binding = (*this)[node.name];
    if (binding.kind == Binding::Kind::Broken || binding.kind == Binding::Kind::Unbound ||
        binding.is_truncated)
      return false;
    leaf = std::get_if<std::int64_t>(&binding.value);
  }
  if (leaf != nullptr) result = *leaf;
  if (node.kind != NodeKind::Operation) return leaf != nullptr;
  std::int64_t a = 0;
  std::int64_t b = 0;
  if (node.operands[1] == NodeId::None || !plain_integer(node.operands[0], a) ||
      !plain_integer(node.operands[1], b)) {
    return false;
  }
  // clang-format off
  switch (node.op) {
    case Operator::Add: return !__builtin_add_overflow(a, b, &result);
    case Operator::Subtract: return !__builtin_sub_overflow(a, b, &result);
    case Operator::Multiply: return !__builtin_mul_overflow(a, b, &result);
    case Operator::Remainder: result = b > 0 ? a % b : 0; return a >= 0 && b > 0;
    case Operator::Less: result = a < b; return true;
    case Operator::Greater: result = a > b; return true;
    case Operator::GreaterEqual: result = a >= b; return true;
    case Operator::Equal: result = a == b; return true;
    default: return false;
  }
  // clang-format on
}

Value Evaluator::named(const Node& node) {
  const Binding& binding = (*this)[node.name];
  if (binding.kind == Binding::Kind::Broken) fail(0, "", "");
  if (binding.is_truncated) truncation_ = &node;
  if (binding.kind != Binding::Kind::Unbound) return binding.value;
  const Name& name = tree_[binding.word == NameId::None ? node.name : binding.word];
  if (name.type) return *name.type;

  std::vector<std::string> known;
  for (std::size_t i = 0; i < bindings_.size() && known.size() < kMostSuggestions; ++i) {
    if (bindings_[i].kind != Binding::Kind::Unbound) known.push_back(tree_.names[i].text);
  }
  std::string fix = "declare it above its first use; a .for's variable ends with its loop";
  fail(node.column, fmt::format("{} is not defined here", quote(name.text)),
       binding.word == NameId::None ? fix : suggest(name.text, known, fix));
}

Value Evaluator::indexed(const Node& node) {
  const Value base = value(node.operands[0]);
  const Address* address = std::get_if<Address>(&base);
  if (address == nullptr || address->buffer == BufferId::Raw) {
    fail_kind(base, node.operands[0], "a buffer", "only a buffer has elements to index");
  }
  const Buffer& buffer = buffers_[static_cast<std::size_t>(address->buffer)];
  const Bytes element = size_of(buffer.type);
  NodeId rest = node.operands[1];
  if (tree_[rest].kind != NodeKind::List) {
    return moved(*address, integer(rest), element, node.column);
  }
  const int rank = buffer.shape.rank();
  if (const int count = list_length(tree_, rest); count != rank) {
    fail(node.column,
         fmt::format("{} has {}, but {} indices", quote(buffer.name),
                     rank == 1 ? "one dimension" : counted(rank, "dimension"),
                     count == 2 ? "two" : std::to_string(count)),
         rank == 1 ? "give one index, or declare it as TYPE[ROWS, COLUMNS]"
                   : "give an index for each dimension, or one that counts elements");
  }
  const Extents extents = extents_of(buffer.shape);
  Address place = *address;
  Bytes stride = element * (buffer.shape.rows * buffer.pitch);
  for (int axis = rank - 1; axis > 0; --axis) {
    stride = Bytes{stride.count() / extents[axis]};
    place = moved(place, integer(take_from_list(tree_, rest)), stride, node.column);
  }
  return moved(place, integer(rest), element, node.column);
}

Value Evaluator::operated(const Node& node) {
  const auto [left, right, otherwise] = node.operands;
  if (node.op == Operator::Conditional) return value(decides(left) ? right : otherwise);
  if (node.op == Operator::LogicalAnd) return std::int64_t{decides(left) && decides(right)};
  if (node.op == Operator::LogicalOr) return std::int64_t{decides(left) || decides(right)};
  if (right == NodeId::None) return to_value(fold(node, std::array{number(left)}));
  const Node* const earlier = truncation_;
  Value result = operated_on_both(node);
  if (!is_arithmetic(node.op)) truncation_ = earlier;
  return result;
}

// A remainder that a condition dropped is no part of the value.
bool Evaluator::decides(NodeId condition) {
  const Node* const earlier = truncation_;
  const bool holds = truth(condition);
  truncation_ = earlier;
  return holds;
}

Value Evaluator::operated_on_both(const Node& node) {
  const auto [left, right, otherwise] = node.operands;
  const Value a = value(left);
  const Node* const of_left = truncation_;
  const Value b = value(right);
  // `1.0 / TILES` means the count that has that name, however it was rounded.
  const bool divides_real = node.op == Operator::Divide && std::holds_alternative<double>(a);
  if (divides_real && truncation_ != nullptr && truncation_->kind == NodeKind::Name) {
    truncation_ = of_left;
  }
  const auto* x = std::get_if<std::int64_t>(&a);
  const auto* y = std::get_if<std::int64_t>(&b);
  if (x != nullptr && y != nullptr) {
    if (node.op == Operator::Divide && *y != 0 && *y != -1 && *x % *y != 0) truncation_ = &node;
    return std::get<std::int64_t>(fold(node, std::array<Number, 2>{*x, *y}));
  }
  if (!is_number(a) || !is_number(b)) return operated_on_others(node, a, b);
  return to_value(fold(node, std::array{as_number(a, left), as_number(b, right)}));
}

// Types can be compared, and a raw address that a name stands for can be moved.
Value Evaluator::operated_on_others(const Node& node, const Value& a, const Value& b) {
  const auto* type = std::get_if<DataType>(&a);
  const auto* other_type = std::get_if<DataType>(&b);
  if (type && other_type && (node.op == Operator::Equal || node.op == Operator::NotEqual)) {
    return std::int64_t{(*type == *other_type) == (node.op == Operator::Equal)};
  }
  const auto* address = std::get_if<Address>(&a);
  if (address && address->buffer == BufferId::Raw &&
      (node.op == Operator::Add || node.op == Operator::Subtract)) {
    const Bytes direction{node.op == Operator::Add ? 1 : -1};
    return moved(*address, as_integer(b, node.operands[1]), direction, node.column);
  }
  if (is_number(a)) fail_number(b, node.operands[1]);
  fail_number(a, node.operands[0]);
}

Number Evaluator::fold(const Node& operation, std::span<const Number> operands) const {
  if (const std::optional<Number> result = apply_operator(operation.op, operands)) return *result;
  for (const Number operand : operands) {
    if (std::holds_alternative<std::int64_t>(operand)) continue;
    fail(operation.column,
         fmt::format("this needs integers, but gets the real {}", as_real(operand)),
         "write its operands without a decimal point");
  }
  if (operation.op == Operator::ShiftLeft || operation.op == Operator::ShiftRight) {
    fail(operation.column,
         fmt::format("cannot shift by {} bits", std::get<std::int64_t>(operands.back())),
         "use a count in 0..63; -1 has all 64 bits set");
  }
  fail(operation.column, "division by zero", "rule this case out with .require or .if");
}

std::int64_t Evaluator::size_in_bytes(NodeId node) {
  const Value operand = value(node);
  if (!std::holds_alternative<Address>(operand)) return size_of(type(node)).count();
  const Buffer& buffer = buffers_[static_cast<std::size_t>(whole_buffer(node))];
  return (size_of(buffer.type) * (buffer.shape.rows * buffer.pitch)).count();
}

Number Evaluator::as_number(const Value& value, NodeId node) const {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
  if (const auto* real = std::get_if<double>(&value)) return *real;
  fail_number(value, node);
}

std::int64_t Evaluator::as_integer(const Value& value, NodeId node) const {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
  const double real = as_real(as_number(value, node));
  if (real == std::trunc(real) && std::abs(real) < 0x1p63) return static_cast<std::int64_t>(real);
  fail_kind(value, node, "an integer", "use integer arithmetic here");
}

Address Evaluator::as_address(const Value& value, NodeId node) const {
  if (const auto* address = std::get_if<Address>(&value)) return *address;
  fail_kind(value, node, "a buffer or an address",
            "write x, x[ELEMENT], x[ROW, COLUMN], ub+BYTES or gm+BYTES; for a scalar operand "
            "there are Adds, Muls, Maxs and Mins");
}

DataType Evaluator::type(NodeId node) {
  const Value found = value(node);
  if (const auto* element = std::get_if<DataType>(&found)) return *element;
  // A variable called `half` hides the type in arithmetic, but not where only a type can stand.
  const NameId name = tree_[node].name;
  if (name != NameId::None && tree_[name].type) return *tree_[name].type;
  fail_kind(found, node, "a type", "use f16, f32, bf16, i8, u8, i16, u16, i32, u32 or i64");
}

BufferId Evaluator::whole_buffer(NodeId node) {
  const Value found = value(node);
  const auto* address = std::get_if<Address>(&found);
  if (address == nullptr || address->buffer == BufferId::Raw ||
      address->byte != buffers_[static_cast<std::size_t>(address->buffer)].bytes.begin) {
    fail_kind(found, node, "a whole buffer", "give a buffer's name, with no index");
  }
  return address->buffer;
}

std::uint8_t Evaluator::scalar_register(NodeId node) {
  const Value found = value(node);
  if (const auto* read = std::get_if<RegisterRead>(&found)) return read->index;
  fail_kind(found, node, "a register", "write one of s0 to s31");
}

ParamValue Evaluator::param_value(NodeId node) {
  const Value found = value(node);
  if (const auto* element = std::get_if<DataType>(&found)) return *element;
  return std::visit([](auto number) { return ParamValue(number); }, as_number(found, node));
}

Binding Evaluator::variable(NodeId node) {
  take_truncation();
  const Value found = value(node);
  return {Binding::Kind::Variable, NameId::None, found, take_truncation() != nullptr};
}

Binding Evaluator::argument(NodeId id) {
  const Node& node = tree_[id];
  if (node.kind != NodeKind::Name) return variable(id);
  Binding binding = (*this)[node.name];
  if (binding.word == NameId::None) binding.word = node.name;
  if (binding.kind == Binding::Kind::Param || binding.kind == Binding::Kind::Buffer) {
    binding.kind = Binding::Kind::Variable;
  }
  return binding;
}

const Name& Evaluator::word(NodeId node) {
  const NameId word = (*this)[tree_[node].name].word;
  if (word != NameId::None) return tree_[word];
  fail_kind(value(node), node, "a word", "pass the macro a word, such as V, MTE2_V or rint");
}

void Evaluator::fail_number(const Value& value, NodeId node) const {
  std::string fix = "a type's size is sizeof(TYPE)";
  if (std::holds_alternative<RegisterRead>(value)) {
    fix = "only Scalar computes with registers: write Scalar s1 = EXPR first, then use s1";
  } else if (std::holds_alternative<Address>(value)) {
    fix = "an element's place is x[ELEMENT]; its value is read by GetValue";
  }
  fail_kind(value, node, "a number", std::move(fix));
}

void Evaluator::fail_kind(const Value& value, NodeId node, std::string_view wanted,
                          std::string fix) const {
  std::string found;
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    found = fmt::format("the integer {}", *integer);
  } else if (const auto* real = std::get_if<double>(&value)) {
    found = fmt::format("the real {}", *real);
  } else if (const auto* element = std::get_if<DataType>(&value)) {
    found = fmt::format("the type {}", name_of(*element));
  } else if (const auto* read = std::get_if<RegisterRead>(&value)) {
    found = fmt::format("the register s{}", read->index);
  } else if (const BufferId buffer = std::get<Address>(value).buffer; buffer == BufferId::Raw) {
    found = "a raw address";
  } else {
    found = "a place in the buffer " + quote(buffers_[static_cast<std::size_t>(buffer)].name);
  }
  fail(start_column(tree_, node), fmt::format("expected {}, found {}", wanted, found),
       std::move(fix));
}

int list_length(const SyntaxTree& tree, NodeId list) {
  int length = 0;
  for (; list != NodeId::None; ++length) take_from_list(tree, list);
  return length;
}

NodeId take_from_list(const SyntaxTree& tree, NodeId& list) {
  const Node& node = tree[list];
  if (node.kind != NodeKind::List) return std::exchange(list, NodeId::None);
  list = node.operands[1];
  return node.operands[0];
}

int start_column(const SyntaxTree& tree, NodeId node) {
  int column = tree[node].column;
  for (; node != NodeId::None; node = tree[node].operands[0]) {
    column = std::min(column, tree[node].column);
  }
  return column;
}

}  // namespace vusim::vasm
