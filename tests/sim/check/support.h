// What the checker's tests share: findings as short strings, and programs with lines taken out.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/run_program.h"

namespace vusim {

using Strings = std::vector<std::string>;

// "missing-barrier@7<5" for lines 7 and 5, with "?" after it for a warning.
inline std::string summary(const Diagnostic& finding) {
  return fmt::format("{}@{}{}{}", info(finding.code).name, finding.place.line,
                     finding.related ? fmt::format("<{}", finding.related->line) : "",
                     finding.severity == Severity::Warning ? "?" : "");
}

// Sorted, and without bank conflicts, which are about time.
inline Strings summaries(const Diagnostics& findings) {
  Strings all;
  for (const Diagnostic& finding : findings) {
    if (finding.code != Code::BankConflict) all.push_back(summary(finding));
  }
  std::sort(all.begin(), all.end());
  return all;
}

inline Diagnostics findings_of(std::string_view text) { return run_text(text).diagnostics; }

inline Strings split_lines(const std::string& text) {
  Strings lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// The lines are left blank, so the others keep their numbers.
inline std::string without_lines(const std::string& text, const std::vector<int>& numbers) {
  std::string kept;
  int number = 0;
  for (const std::string& line : split_lines(text)) {
    if (std::count(numbers.begin(), numbers.end(), ++number) == 0) kept += line;
    kept += '\n';
  }
  return kept;
}

inline bool is_hazard(const Diagnostic& finding) {
  return finding.code == Code::MissingBarrier || finding.code == Code::MissingFlag ||
         finding.code == Code::CoreRace;
}

inline Diagnostics hazards_in(Diagnostics findings) {
  std::erase_if(findings, [](const Diagnostic& finding) { return !is_hazard(finding); });
  return findings;
}

// Whether no instruction that the barrier could hold back follows it on its core.
inline bool trails(const Trace& trace, OpRef barrier) {
  const Pipe pipe = trace[barrier].barrier;
  const OpList& ops = trace.cores[barrier.core];
  for (std::size_t index = barrier.index + 1; index < ops.size(); ++index) {
    const Opcode opcode = ops[index].opcode;
    const bool works =
        opcode <= Opcode::DataCopyPad || (opcode >= Opcode::GetValue && opcode < Opcode::Scalar);
    if (works && (pipe == Pipe::All || pipe == pipe_of(ops[index]))) return false;
  }
  return true;
}

}  // namespace vusim
