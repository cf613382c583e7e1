#include "sim/check/fix.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "sim/check/ordering/sync_advice.h"

namespace vusim {
namespace {

// A sound check never needs this many; it bounds the work if one is not.
constexpr int kMaxFixRounds = 1000;

struct Repair {
  bool is_barrier = false;
  bool carried = false;  // round a loop or into a macro: the earlier access is not above this line
  int line = 0;
  int related_line = 0;
  std::vector<std::string> instructions;

  // Flags come first, since a chain of them may make a barrier needless.
  [[nodiscard]] auto kind() const { return std::tuple(is_barrier, carried); }
  [[nodiscard]] auto rank() const { return std::tuple(kind(), line, -related_line); }
};

// The instructions to put before each line.
using Repairs = std::map<int, std::vector<std::string>>;

bool asks_for_sync(const Diagnostic& finding) {
  return finding.code == Code::MissingBarrier || finding.code == Code::MissingFlag;
}

std::vector<Repair> find_repairs(const std::string& file, const Diagnostics& findings,
                                 Diagnostics& remaining) {
  std::vector<Repair> repairs;
  for (const Diagnostic& finding : findings) {
    std::vector<std::string> instructions = checking::advised_instructions(finding.fix);
    if (!asks_for_sync(finding)) {
      remaining.push_back(finding);
    } else if (finding.place.file != file) {
      remaining.emplace_back(finding).notes.push_back(
          fmt::format("not fixed: the line is in {}, an included file", finding.place.file));
    } else if (instructions.empty()) {
      remaining.emplace_back(finding).notes.emplace_back("not fixed: no insertion mends it");
    } else {
      const int line = finding.place.line;
      const int related =
          finding.related && finding.related->file == file ? finding.related->line : 0;
      repairs.push_back({finding.code == Code::MissingBarrier, related >= line, line, related,
                         std::move(instructions)});
    }
  }
  return repairs;
}

// Takes the most urgent kind, and of it none that another one taken may already mend.
Repairs choose_repairs(std::vector<Repair> repairs) {
  std::sort(repairs.begin(), repairs.end(),
            [](const Repair& a, const Repair& b) { return a.rank() < b.rank(); });
  Repairs chosen;
  int reach = -1;  // the last line of the stretches that the chosen repairs cover
  for (Repair& repair : repairs) {
    if (repair.kind() != repairs.front().kind()) break;
    if (repair.carried ? repair.line <= reach : repair.related_line < reach) continue;
    reach = std::max(repair.line, repair.related_line);
    chosen[repair.line] = std::move(repair.instructions);
  }
  return chosen;
}

// The first line of `text`, with its end: LF, CRLF, CR or none.
std::string_view first_line(std::string_view text) {
  const std::size_t end = text.find_first_of("\r\n");
  if (end == std::string_view::npos) return text;
  return text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
}

std::string_view end_of_line(std::string_view line) {
  return line.substr(std::min(line.find_first_of("\r\n"), line.size()));
}

void apply_repairs(std::string_view text, const Repairs& repairs, FixedProgram& fixed) {
  std::string_view line_end = "\n";
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = first_line(text);
    text.remove_prefix(line.size());
    if (!end_of_line(line).empty()) line_end = end_of_line(line);
    if (const auto repair = repairs.find(number); repair != repairs.end()) {
      const std::string_view indentation = line.substr(0, line.find_first_not_of(" \t"));
      for (const std::string& instruction : repair->second) {
        fixed.text.append(indentation).append(instruction).append(line_end);
        fixed.added.push_back({number + static_cast<int>(fixed.added.size()), instruction});
      }
    }
    fixed.text.append(line);
  }
}

// Both lists are in line order; `added` moves the lines of `earlier` down.
std::vector<AddedLine> merge_added(std::vector<AddedLine> earlier, std::vector<AddedLine> added) {
  for (AddedLine& old : earlier) {
    for (const AddedLine& each : added) old.line += each.line <= old.line ? 1 : 0;
  }
  added.insert(added.end(), earlier.begin(), earlier.end());
  std::sort(added.begin(), added.end(),
            [](const AddedLine& a, const AddedLine& b) { return a.line < b.line; });
  return added;
}

bool cannot_run(const Diagnostics& findings) {
  return std::any_of(findings.begin(), findings.end(),
                     [](const Diagnostic& finding) { return !info(finding.code).waivable; });
}

}  // namespace

FixedProgram add_missing_sync(std::string_view text, const std::string& file,
                              const Diagnostics& findings) {
  FixedProgram fixed;
  apply_repairs(text, choose_repairs(find_repairs(file, findings, fixed.remaining)), fixed);
  return fixed;
}

FixedProgram fix_program(std::string_view text, const std::string& file, const CheckText& check) {
  FixedProgram fixed{std::string(text), {}, check(text)};
  for (int round = 0; round < kMaxFixRounds; ++round) {
    FixedProgram next = add_missing_sync(fixed.text, file, fixed.remaining);
    if (next.added.empty()) {
      fixed.remaining = std::move(next.remaining);
      break;
    }
    next.remaining = check(next.text);
    // A wait for a pipe that is itself held by a flag set later is a deadlock.
    if (cannot_run(next.remaining) && !cannot_run(fixed.remaining)) {
      for (Diagnostic& finding : fixed.remaining) {
        if (!asks_for_sync(finding)) continue;
        finding.notes.emplace_back("not fixed: with the insertions, the program could not run");
      }
      break;
    }
    next.added = merge_added(std::move(fixed.added), std::move(next.added));
    fixed = std::move(next);
  }
  return fixed;
}

}  // namespace vusim
