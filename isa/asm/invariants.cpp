#include "isa/asm/invariants.h"

#include <algorithm>

namespace vusim::vasm {
namespace {

bool varies(const SyntaxTree& tree, NodeId id) {
  if (id == NodeId::None) return false;
  const Node& node = tree[id];
  if (node.kind == NodeKind::Name) return tree[node.name].varies;
  return std::ranges::any_of(node.operands, [&](NodeId operand) { return varies(tree, operand); });
}

bool varies(const SyntaxTree& tree, const InstructionStatement& instruction) {
  const auto node_varies = [&](NodeId node) { return varies(tree, node); };
  return std::ranges::any_of(instruction.suffixes, node_varies) ||
         std::ranges::any_of(instruction.operands, node_varies) ||
         std::ranges::any_of(instruction.keys, node_varies, &KeyArgument::value);
}

}  // namespace

void number_invariants(SyntaxTree& tree) {
  StatementIndex repeated_until = 0;
  for (StatementIndex index = 0; index < tree.statements.size(); ++index) {
    Statement& statement = tree.statements[index];
    if (auto* instruction = std::get_if<InstructionStatement>(&statement.action)) {
      if (index < repeated_until && !varies(tree, *instruction)) {
        instruction->invariant = tree.invariant_count++;
      }
    } else if (!std::holds_alternative<BranchStatement>(statement.action)) {
      repeated_until = std::max(repeated_until, statement.body_end);
    }
  }
}

}  // namespace vusim::vasm
