// Makes an operation of an instruction statement, as its row of the table directs, and issues it.
#pragma once

#include <span>

#include "isa/asm/context.h"
#include "isa/asm/scalar_compiler.h"

namespace vusim::vasm {

class Issuer {
 public:
  explicit Issuer(Context& context) : context_(context), scalars_(context) {}

  void issue(const InstructionStatement& statement);
  void discard(BufferId buffer);

 private:
  const Instruction& choose_form(const InstructionStatement& statement);
  void read_addresses(const InstructionStatement& statement, const Instruction& row, Op& op);
  void settle_types(const InstructionStatement& statement, const Instruction& row, Op& op);
  DataType type_of_buffers(const InstructionStatement& statement, const Instruction& row,
                           const Op& op);
  void follow_reductions(const InstructionStatement& statement, Op& op);
  void read_argument(Argument argument, std::span<const NodeId> nodes, Op& op);
  void read_scalar(NodeId node, Op& op);
  void read_mask(std::span<const NodeId> nodes, Op& op);
  void read_flag(std::span<const NodeId> nodes, Op& op);
  void read_key(const KeyArgument& given, const Instruction& row, Op& op);
  template <class Kind>
  std::int64_t read_word(const Kind& kind, NodeId node);

  Context& context_;
  ScalarCompiler scalars_;
  // Of the last reductions that filled the accumulator and the max/min register.
  DataType accumulator_type_ = DataType::F32;
  DataType extreme_type_ = DataType::F32;
};

}  // namespace vusim::vasm
