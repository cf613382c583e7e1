#include "isa/asm/fault.h"

#include <fmt/core.h>

#include "isa/diagnostics/spelling.h"

namespace vusim::vasm {

void fail(Code code, int column, std::string message, std::string fix) {
  throw Fault{code, column, std::move(message), std::move(fix)};
}

void fail(int column, std::string message, std::string fix) {
  fail(Code::Syntax, column, std::move(message), std::move(fix));
}

Diagnostic to_diagnostic(const Fault& fault, const Site& site) {
  Diagnostic diagnostic = diagnose(fault.code, site, fault.message, fault.fix);
  if (fault.column != 0) diagnostic.place.column = fault.column;
  return diagnostic;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongestQuote = 80;
  if (text.size() <= kLongestQuote) return fmt::format("'{}'", text);
  std::size_t end = kLongestQuote;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // not inside a UTF-8 character
  return fmt::format("'{}...'", text.substr(0, end));
}

std::string alternatives(const std::vector<std::string>& names) {
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) list += i + 1 == names.size() ? " or " : ", ";
    list += names[i];
  }
  return list;
}

std::string suggest(std::string_view name, const std::vector<std::string>& candidates,
                    std::string otherwise) {
  const std::optional<std::string> nearest = nearest_name(name, candidates);
  return nearest ? fmt::format("did you mean '{}'?", *nearest) : std::move(otherwise);
}

}  // namespace vusim::vasm
