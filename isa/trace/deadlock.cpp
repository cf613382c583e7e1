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

// "core 3 ends", "cores 3, 5..7 end"; empty if every core waits.
std::string describe_absent(const std::vector<OpRef>& blocked, CoreIndex blocks) {
  std::vector<bool> waits(blocks);
  for (const OpRef ref : blocked) waits[ref.core] = true;
  std::string list;
  for (CoreIndex core = 0; core < blocks; ++core) {
    if (waits[core]) continue;
    const CoreIndex first = core;
    while (core + 1 < blocks && !waits[core + 1]) ++core;
    list += fmt::format("{}{}", list.empty() ? "" : ", ", first);
    if (core > first) list += fmt::format("..{}", core);
  }
  if (list.empty()) return list;
  return std::count(waits.begin(), waits.end(), false) == 1 ? "core " + list + " ends"
                                                            : "cores " + list + " end";
}

}  // namespace

Diagnostic describe_deadlock(const Trace& trace, std::vector<OpRef> blocked, CoreIndex blocks) {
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
  std::string fix =
      op.opcode == Opcode::WaitFlag
          ? fmt::format("issue `SetFlag {}` before this wait; each wait needs a set of its own",
                        describe(op.flag))
          : "make every core execute the same number of SyncAll instructions";
  if (const std::string absent = describe_absent(blocked, blocks);
      op.opcode == Opcode::SyncAll && !absent.empty()) {
    message += fmt::format(", but {} without reaching it", absent);
    fix += ", also a core that has no work; or launch only the cores that have some";
  }
  Diagnostic diagnostic = diagnose(Code::Deadlock, trace, trace.issued(cause), message, fix);
  if (lines.size() > 1) relate(diagnostic, trace[trace[lines[1].first].site], "also blocked here");
  return diagnostic;
}

}  // namespace vusim
