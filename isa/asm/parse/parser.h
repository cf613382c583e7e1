// From text to a SyntaxTree, line by line: blocks, macros and includes. A line with an error is
// reported and left out, so that one run finds them all.
#pragma once

#include <string>
#include <string_view>

#include "isa/asm/assembler.h"

namespace vusim::vasm {

// `text` is already decoded.
Expected<Source> parse_program(std::string name, std::string_view text,
                               const IncludeReader& read_include = {});

}  // namespace vusim::vasm
