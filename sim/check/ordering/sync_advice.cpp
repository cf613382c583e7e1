#include "sim/check/ordering/sync_advice.h"

#include <fmt/core.h>

#include "isa/trace/describe.h"

namespace vusim::checking {
namespace {

constexpr std::string_view kInsert = "insert ";
constexpr char kQuote = '`';
constexpr std::uint8_t kUserFlagIds = 6;  // the vendor keeps ids 6 and 7 for itself

std::string barrier_statement(Pipe pipe, FrontEnd front_end) {
  return front_end == FrontEnd::Cpp ? fmt::format("`PipeBarrier<PIPE_{}>();`", name_of(pipe))
                                    : fmt::format("`PipeBarrier {}`", name_of(pipe));
}

std::string pair_statements(Flag flag, FrontEnd front_end) {
  const std::string operands = front_end == FrontEnd::Cpp
                                   ? fmt::format("<HardEvent::{}_{}>(EVENT_ID{});",
                                                 name_of(flag.from), name_of(flag.to), flag.id)
                                   : " " + describe(flag);
  return fmt::format("`SetFlag{0}` and `WaitFlag{0}`", operands);
}

bool is_pair(const Op& set, const Op& wait) {
  return set.opcode == Opcode::SetFlag && wait.opcode == Opcode::WaitFlag && set.flag == wait.flag;
}

}  // namespace

std::string SyncAdvice::insert_before(const Site& site, Pipe from, Pipe to) {
  std::string statements;
  if (from == to) {
    statements = barrier_statement(to, trace_.front_end);
  } else if (const std::optional<Flag> flag = free_flag(from, to)) {
    statements = pair_statements(*flag, trace_.front_end);
  } else {
    statements = barrier_statement(Pipe::All, trace_.front_end);
  }
  return fmt::format("{}{} before line {}", kInsert, statements, site.line);
}

// An id that only ever appears as a set followed at once by its wait is free everywhere else.
std::optional<Flag> SyncAdvice::free_flag(Pipe from, Pipe to) {
  if (flag_uses_.empty()) survey_flags();
  for (const FlagUse wanted : {FlagUse::Unused, FlagUse::AdjacentPairs}) {
    for (std::uint8_t id = 0; id < kUserFlagIds; ++id) {
      const Flag flag{from, to, id};
      if (flag_uses_[index_of(flag)] == wanted) return flag;
    }
  }
  return std::nullopt;
}

void SyncAdvice::survey_flags() {
  flag_uses_.assign(kFlagCount, FlagUse::Unused);
  for (const OpList& ops : trace_.cores) {
    for (std::size_t index = 0; index < ops.size(); ++index) {
      const Op& op = ops[index];
      if (op.inserted || (op.opcode != Opcode::SetFlag && op.opcode != Opcode::WaitFlag)) continue;
      FlagUse& use = flag_uses_[index_of(op.flag)];
      if (index + 1 < ops.size() && is_pair(op, ops[index + 1])) {
        use = std::max(use, FlagUse::AdjacentPairs);
        ++index;
      } else {
        use = FlagUse::Held;
      }
    }
  }
}

std::vector<std::string> advised_instructions(std::string_view fix) {
  std::vector<std::string> instructions;
  if (!fix.starts_with(kInsert)) return instructions;
  for (std::size_t open = fix.find(kQuote); open != std::string_view::npos;) {
    const std::size_t close = fix.find(kQuote, open + 1);
    if (close == std::string_view::npos) break;
    instructions.emplace_back(fix.substr(open + 1, close - open - 1));
    open = fix.find(kQuote, close + 1);
  }
  return instructions;
}

}  // namespace vusim::checking
