#include "isa/asm/expand/invariants.h"

#include <algorithm>

#include "isa/asm/parse/instruction_parser.h"

namespace vusim::vasm {
namespace {

bool varies(const SyntaxTree& tree, NodeId id) {
  if (id == NodeId::None) return false;
  const Node& node = tree[id];
  if (node.kind == NodeKind::Name) return tree[node.name].varies;
  return std::ranges::any_of(node.operands, [&](NodeId operand) { return varies(tree, operand); });
}

// False if more than addresses vary.
bool mark_moving_operands(const SyntaxTree& tree, InstructionStatement& instruction) {
  const auto node_varies = [&](NodeId node) { return varies(tree, node); };
  const std::span<const Argument> arguments = instruction.row->arguments;
  // The last operand of Compare or Select may turn out to be a SCALAR.
  const std::size_t settled = arguments.size() - (scalar_form(instruction.row->opcode) ? 1 : 0);
  for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
    instruction.moving[i] = node_varies(instruction.operands[i]);
    if (instruction.moving[i] && (i >= settled || !is_memory(arguments[i]))) return false;
  }
  return !has_operand_list(instruction.row->opcode) &&
         std::ranges::none_of(instruction.suffixes, node_varies) &&
         std::ranges::none_of(instruction.keys, node_varies, &KeyArgument::value);
}

}  // namespace

void number_invariants(SyntaxTree& tree) {
  StatementIndex repeated_until = 0;
  for (StatementIndex index = 0; index < tree.statements.size(); ++index) {
    Statement& statement = tree.statements[index];
    if (auto* instruction = std::get_if<InstructionStatement>(&statement.action)) {
      if (index < repeated_until && mark_moving_operands(tree, *instruction)) {
        instruction->invariant = tree.invariant_count++;
      }
    } else if (!std::holds_alternative<BranchStatement>(statement.action)) {
      repeated_until = std::max(repeated_until, statement.body_end);
    }
  }
}

}  // namespace vusim::vasm
