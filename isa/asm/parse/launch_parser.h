// Parses what follows `.source`, `.launch` and `.operator`.
#pragma once

#include <string_view>

#include "isa/asm/parse/expression_parser.h"

namespace vusim::vasm {

SourceStatement parse_source(ExpressionParser& parser, std::string_view usage);
LaunchStatement parse_launch(ExpressionParser& parser, std::string_view usage);
LaunchStatement parse_operator(ExpressionParser& parser, std::string_view usage);

// Tiling data has too many fields for one line, so a `.launch` goes on while a bracket is open.
bool continues_on_next_line(const LexedLine& line);

}  // namespace vusim::vasm
