// A row of the instruction table in words, for `explain` and the reference alike.
#pragma once

#include <string>
#include <vector>

#include "isa/table/instruction_table.h"
#include "sim/report/table.h"

namespace vusim::explain {

// "dst", "src", "SCALAR"
std::vector<std::string> operand_names(const Instruction& row);
// "Adds dst, src, SCALAR"
std::string form_of(const Instruction& row);

std::vector<DataType> types_of(const Instruction& row);
std::vector<std::string> type_names(const Instruction& row);

// What the key sets: "from the start of one repeat of dst to the next"
std::string meaning_of(const Instruction& row, const Key& key);
// Name, default, range, unit and meaning.
Table key_table(const Instruction& row);
// The pairs of types that Cast has, with their rounding modes.
Table cast_table();

}  // namespace vusim::explain
