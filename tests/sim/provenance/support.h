// What the tests of validation share.
#pragma once

#include <string>

#include "sim/run/validate.h"
#include "tests/support/run_program.h"

namespace vusim {

// Each error on a line, as "code: message".
inline std::string errors_of(const Result& result) {
  std::string text;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.severity != Severity::Error) continue;
    text += std::string(info(diagnostic.code).name) + ": " + diagnostic.message + "\n";
  }
  return text;
}

// `text` with its first `from` replaced, which must be there.
inline std::string edited(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace vusim
