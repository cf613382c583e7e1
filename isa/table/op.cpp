#include "isa/table/op.h"

#include <algorithm>

#include "isa/table/instruction_table.h"

namespace vusim {

Op make_op(Opcode opcode) {
  Op op;
  op.opcode = opcode;
  if (is_reduction(opcode)) op[Role::Dst].repeat_stride = 1;
  if (family_of(opcode) == Family::ListTranspose) {
    op[Role::Dst].repeat_stride = op[Role::Src0].repeat_stride = 0;
  }
  return op;
}

OperandList evenly_spaced_blocks(const Op& op) {
  OperandList list;
  for (int block = 0; block < kListedBlocks; ++block) {
    for (const Role role : {Role::Dst, Role::Src0}) {
      list.push_back({.address = op[role].address + kBlockBytes * op[role].block_stride * block,
                      .buffer = op[role].buffer,
                      .role = role});
    }
  }
  return list;
}

void set_dense_strides(Op& op) {
  if (!has_two_types(op.opcode)) return;
  const int widest = std::max(bits_of(op[Role::Dst].type), bits_of(op[Role::Src0].type));
  for (const Role role : kRoles) {
    if (!has_operand(op.opcode, role)) continue;
    op[role].repeat_stride = kBlocksPerRepeat * bits_of(op[role].type) / widest;
  }
}

DataType scalar_type(const Op& op) {
  if (op.opcode == Opcode::ShiftLeft || op.opcode == Opcode::ShiftRight) return DataType::I32;
  if (op.opcode == Opcode::Cast || op.opcode == Opcode::SetDeqScale) return DataType::F16;
  return element_type(op);
}

}  // namespace vusim
