// Parses an instruction's suffix, operands and keys, as its row of the table describes them.
#pragma once

#include <string>

#include "isa/asm/parse/expression_parser.h"

namespace vusim::vasm {

// The mnemonic has been taken.
InstructionStatement parse_instruction(const Instruction& row, ExpressionParser& parser);

// Its value is then that of its Role.
constexpr bool is_memory(Argument argument) { return argument <= Argument::Bits; }
constexpr bool is_list(Argument argument) { return argument >= Argument::BlockLists; }

// "src0", "SCALAR" or "FROM_TO, ID"
std::string_view placeholder(const Instruction& row, Argument argument);
// "Adds dst, src, SCALAR"
std::string usage_of(const Instruction& row);

}  // namespace vusim::vasm
