#include "isa/trace/deadlock.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/trace/describe.h"

namespace vusim {
namespace {

// The same wait on one or more cores.
struct BlockedLine {
  OpRef first;
  std::size_t cores = 0;
};

std::vector<BlockedLine> group_by_line(const Trace& trace, const std::vector<OpRef>& blocked) {
  std::vector<BlockedLine> lines;
  for (const OpRef ref : blocked) {
    const auto same = std::ranges::find_if(lines, [&](const BlockedLine& line) {
      return trace[line.first].site == trace[ref].site &&
             pipe_of(trace[line.first]) == pipe_of(trace[ref]);
    });
    ++(same == lines.end() ? lines.emplace_back(BlockedLine{ref}) : *same).cores;
  }
  return lines;
}

std::string describe_wait(const Trace& trace, const BlockedLine& line) {
  const Op& op = trace[line.first];
  std::string awaited = "every pipe to drain";
  if (op.opcode == Opcode::WaitFlag) awaited = "flag " + describe(op.flag);
  if (op.opcode == Opcode::SyncAll) awaited = "every pipe of every core to reach a SyncAll";
  std::string where;
  if (trace.cores.size() > 1) where = fmt::format(" of core {}", line.first.core);
  if (line.cores > 1) where += fmt::format(" (and {} more)", line.cores - 1);
  return fmt::format("{}{} waits at line {} for {}", name_of(pipe_of(op)), where,
                     trace[op.site].line, awaited);
}

}  // namespace

Diagnostic describe_deadlock(const Trace& trace, std::vector<OpRef> blocked) {
  // A wait for a flag is the cause; the barriers behind it are only its victims.
  std::stable_partition(blocked.begin(), blocked.end(),
                        [&](OpRef ref) { return trace[ref].opcode == Opcode::WaitFlag; });
  const std::vector<BlockedLine> lines = group_by_line(trace, blocked);
  std::string message = "deadlock";
  for (const BlockedLine& line : lines) {
    message += (&line == &lines.front() ? ": " : "; ") + describe_wait(trace, line);
  }
  const OpRef cause = lines.front().first;
  const Op& op = trace[cause];
  const std::string fix =
      op.opcode == Opcode::WaitFlag
          ? fmt::format("issue `SetFlag {}` before this wait; each wait needs a set of its own",
                        describe(op.flag))
          : "make every core execute the same number of SyncAll instructions";
  Diagnostic diagnostic = diagnose(Code::Deadlock, trace, trace.issued(cause), message, fix);
  if (lines.size() > 1) relate(diagnostic, trace[trace[lines[1].first].site], "also blocked here");
  return diagnostic;
}

}  // namespace vusim
