// The two things that the assembler looks for in a comment.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isa/asm/parse/lexer.h"
#include "isa/asm/parse/name_table.h"

namespace vusim::vasm {

// The diagnostic codes that follow the word `allow`.
std::vector<std::string> allowed_codes(std::string_view comment);

// Whether the line's `//` is Python's division (`N // 8`), which as a comment would silently give
// another program.
bool is_floor_division(const LexedLine& line, const NameTable& names);

}  // namespace vusim::vasm
