// The instructions that can be replayed: what each does, and the operands and types that it takes.
#pragma once

#include <string_view>

#include "tools/cuda/model/instruction.h"

namespace vusim::reference {

using TypeSet = unsigned;

constexpr TypeSet type_bit(Type type) { return 1U << static_cast<unsigned>(type); }

struct OperandSet {
  bool dst = false;
  bool src0 = false;
  bool src1 = false;
  bool bits = false;
};

struct InstructionRow {
  std::string_view name;
  Family family;
  Operation operation;
  OperandSet operands;
  TypeSet types;  // Of the source, or of the destination where the source only supplies bits.
};

// Null for an unknown name.
const InstructionRow* find_instruction(std::string_view name);

bool can_cast(Type from, Type to, Round round);

}  // namespace vusim::reference
