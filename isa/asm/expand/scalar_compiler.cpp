#include "isa/asm/expand/scalar_compiler.h"

#include <algorithm>

#include "isa/asm/limits.h"

namespace vusim::vasm {
namespace {

bool same_step(const ScalarStep& a, const ScalarStep& b) {
  if (a.index() != b.index()) return false;
  if (const auto* number = std::get_if<Number>(&a)) return identical(*number, std::get<Number>(b));
  if (const auto* op = std::get_if<Operator>(&a)) return *op == std::get<Operator>(b);
  return std::get<RegisterRead>(a).index == std::get<RegisterRead>(b).index;
}

}  // namespace

std::uint64_t ScalarCompiler::compile(NodeId expression) {
  steps_.clear();
  emit(expression);
  const auto latest = latest_.find(expression);
  if (latest != latest_.end() &&
      std::ranges::equal(steps_, context_.builder.trace().expressions[latest->second], same_step)) {
    return latest->second;
  }
  context_.charge(kStepsPerStoredTerm * (std::ssize(steps_) + 1));
  return latest_[expression] = context_.builder.add_expression(steps_);
}

bool ScalarCompiler::emit(NodeId id) {
  const Node& node = context_.tree[id];
  const bool compares = node.op == Operator::Equal || node.op == Operator::NotEqual;
  const auto is_type = [&](NodeId operand) {
    return context_.tree[operand].kind == NodeKind::Name &&
           std::holds_alternative<DataType>(context_.values.value(operand));
  };
  if (node.kind == NodeKind::Operation && !(compares && is_type(node.operands[0]))) {
    return emit_operation(node);
  }
  const Value value = context_.values.value(id);
  if (const auto* read = std::get_if<RegisterRead>(&value)) {
    steps_.emplace_back(*read);
    return false;
  }
  steps_.emplace_back(context_.values.as_number(value, id));
  return true;
}

bool ScalarCompiler::emit_operation(const Node& node) {
  const std::size_t start = steps_.size();
  bool constant = emit(node.operands[0]);
  if (constant) {
    const bool holds = is_true(std::get<Number>(steps_.back()));
    if (node.op == Operator::Conditional) {
      steps_.pop_back();
      return emit(node.operands[holds ? 1 : 2]);
    }
    if (node.op == (holds ? Operator::LogicalOr : Operator::LogicalAnd)) {
      steps_.back() = Number{std::int64_t{holds}};
      return true;
    }
  }
  const int count = operand_count(node.op);
  for (int i = 1; i < count; ++i) constant &= emit(node.operands[i]);
  if (!constant) {
    steps_.emplace_back(node.op);
    return false;
  }
  const std::array operands{std::get<Number>(steps_[start]), std::get<Number>(steps_.back())};
  steps_.resize(start);
  steps_.emplace_back(context_.values.fold(node, std::span(operands).first(count)));
  return true;
}

}  // namespace vusim::vasm
