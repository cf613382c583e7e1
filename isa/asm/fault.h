// How the assembler's parts give up on one statement. The parser and the expander catch a Fault,
// turn it into a Diagnostic and go on with the next statement; none leaves this folder.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isa/diagnostics/diagnostic.h"

namespace vusim::vasm {

struct Fault {
  Code code = Code::Syntax;
  int column = 0;       // 0 for the statement as a whole
  std::string message;  // empty if it only follows from a fault that is already reported
  std::string fix;
};

[[noreturn]] void fail(Code code, int column, std::string message, std::string fix);
[[noreturn]] void fail(int column, std::string message, std::string fix);  // with `syntax`

Diagnostic to_diagnostic(const Fault& fault, const Site& site);

// In quotes, and shortened if it is long.
std::string quote(std::string_view text);
// "a, b or c"
std::string alternatives(const std::vector<std::string>& names);
// "did you mean 'x'?" if a candidate is close, or else `otherwise`.
std::string suggest(std::string_view name, const std::vector<std::string>& candidates,
                    std::string otherwise);

}  // namespace vusim::vasm
