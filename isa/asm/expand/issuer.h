// Makes an operation of an instruction statement, as its row of the table directs, and issues it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "isa/asm/expand/context.h"
#include "isa/asm/expand/scalar_compiler.h"

namespace vusim::vasm {

class Issuer {
 public:
  explicit Issuer(Context& context)
      : context_(context), scalars_(context), invariants_(context.tree.invariant_count) {}

  void issue(const InstructionStatement& statement);
  void discard(BufferId buffer);

 private:
  bool move_operands(const InstructionStatement& statement, Op& op);
  Op build(const InstructionStatement& statement);
  const Instruction& choose_form(const InstructionStatement& statement);
  OperandList read_list(const InstructionStatement& statement, const Op& op);
  void read_addresses(const InstructionStatement& statement, const Instruction& row, Op& op);
  void settle_types(const InstructionStatement& statement, const Instruction& row, Op& op);
  DataType type_of_buffers(const InstructionStatement& statement, const Instruction& row,
                           const Op& op);
  void read_argument(Argument argument, std::span<const NodeId> nodes, Op& op);
  void read_scalar(NodeId node, Op& op);
  void read_mask(std::span<const NodeId> nodes, Op& op);
  void read_flag(std::span<const NodeId> nodes, Op& op);
  void read_key(const KeyArgument& given, const Instruction& row, Op& op);
  template <class Kind>
  std::int64_t read_word(const Kind& kind, NodeId node);

  Context& context_;
  ScalarCompiler scalars_;
  std::vector<std::optional<Op>> invariants_;
};

}  // namespace vusim::vasm
