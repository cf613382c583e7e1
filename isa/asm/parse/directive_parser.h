// Parses what follows a directive's name. Blocks, macros and includes are the parser's business.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "isa/asm/parse/expression_parser.h"

namespace vusim::vasm {

// clang-format off
enum class Directive : std::uint8_t {
  Param, Set, Require, Cores, Include, Discard, In, Out, Buf, Expect, Source, Launch, Operator,
  Rept, For, While, Region, If, Elif, Else, Macro, End,
};
// clang-format on

std::optional<Directive> find_directive(std::string_view name);
Fault unknown_directive(const Token& name);
// "write .for I = FROM, TO [, STEP]"
std::string_view usage_of(Directive directive);

// For all but Include, Macro and End. `line` is the statement's text.
Action parse_directive(Directive directive, ExpressionParser& parser, std::string_view line);

}  // namespace vusim::vasm
