#include "sim/check/ordering/hazard_log.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/table/instruction_table.h"
#include "isa/trace/describe.h"
#include "sim/check/ordering/sync_advice.h"

namespace vusim::checking {
namespace {

Code code_of(const Trace& trace, const Hazard& hazard) {
  if (hazard.earlier.core != hazard.later.core) return Code::CoreRace;
  return pipe_of(trace[hazard.earlier]) == pipe_of(trace[hazard.later]) ? Code::MissingBarrier
                                                                        : Code::MissingFlag;
}

bool is_read_after_write(const Hazard& hazard) { return hazard.access.use == Use::Read; }

// The vendor's own library leaves out V barriers before a write, so there they only warn.
bool only_warns(const Trace& trace, const Hazard& hazard) {
  return !is_read_after_write(hazard) && code_of(trace, hazard) == Code::MissingBarrier &&
         pipe_of(trace[hazard.later]) == Pipe::V;
}

// The operation that was being checked. It counts once, however many bytes it shares.
OpRef counted_op(const Hazard& hazard) {
  return hazard.earlier.core > hazard.later.core ? hazard.earlier : hazard.later;
}

// Whether `next` is more of the same conflict, in the bytes that follow.
bool continues(const Hazard& hazard, const Hazard& next) {
  return next.earlier == hazard.earlier && next.later == hazard.later &&
         next.earlier_use == hazard.earlier_use && next.access.use == hazard.access.use &&
         next.access.role == hazard.access.role &&
         next.access.bytes.begin == hazard.access.bytes.end;
}

struct Verbs {
  std::string_view noun;
  std::string_view present;
  std::string_view continuous;
  std::string_view past;
};

Verbs verbs_of(Use use) {
  if (use == Use::Read) return {"read", "reads", "reading", "read"};
  if (use == Use::Write) return {"write", "writes", "writing", "written"};
  return {"write", "atomically updates", "updating atomically", "updated"};
}

std::string shared_bytes(const Trace& trace, const Hazard& hazard) {
  const Access& access = hazard.access;
  constexpr std::array<std::string_view, kLatchCount> kLatches{
      "the accumulator", "the max/min register", "GatherMask's count", "MrgSort's counts"};
  if (is_register(access.storage)) return std::string(kLatches[latch_index(access.storage)]);
  return describe_bytes(trace, space_of(access.storage), trace[hazard.later][access.role].buffer,
                        access.bytes);
}

std::string hazard_message(const Trace& trace, const Hazard& hazard, Code code) {
  const auto actor = [&](OpRef ref) {
    const std::string_view name = name_of(trace[ref].opcode);
    return code == Code::CoreRace ? fmt::format("{} on core {}", name, ref.core)
                                  : fmt::format("{} on {}", name, name_of(pipe_of(trace[ref])));
  };
  const Verbs earlier = verbs_of(hazard.earlier_use);
  const Verbs later = verbs_of(hazard.access.use);
  return fmt::format("{} after {}: {} {} {}, which {} may still be {}", later.noun, earlier.noun,
                     actor(hazard.later), later.present, shared_bytes(trace, hazard),
                     actor(hazard.earlier), earlier.continuous);
}

std::string hazard_fix(const Trace& trace, const Hazard& hazard, SyncAdvice& advice) {
  const Op& earlier = trace[hazard.earlier];
  const Op& later = trace[hazard.later];
  if (hazard.earlier.core != hazard.later.core) {
    if (hazard.earlier_use == Use::Read || hazard.access.use == Use::Read) {
      return "put a SyncAll, which every core reaches, between the write and the read";
    }
    return "give each core its own bytes, make both copies atomic in the same way, or put a "
           "SyncAll between them";
  }
  if (hazard.later.index < hazard.earlier.index) {
    return fmt::format(
        "{} is held here by a WaitFlag whose SetFlag comes later in the program; move that "
        "SetFlag before its WaitFlag, then order the two accesses with a flag pair",
        name_of(pipe_of(later)));
  }
  return advice.insert_before(trace[later.site], pipe_of(earlier), pipe_of(later));
}

void note_earlier_operation(Diagnostic& diagnostic, const Trace& trace, OpRef ref) {
  const Op& op = trace[ref];
  const std::string subject =
      fmt::format("the {} of line {}", name_of(op.opcode), trace[op.site].line);
  if (const std::string context = describe_context(trace, ref.core, trace.issued(ref).frame);
      !context.empty()) {
    diagnostic.notes.push_back(fmt::format("{}: {}", subject, context));
  }
  if (is_vector(op.opcode) && op.mask_site != SiteId::None) {
    diagnostic.notes.push_back(fmt::format("mask for {}: {}, set at line {}", subject,
                                           describe_mask(op), trace[op.mask_site].line));
  }
}

// Whether a barrier of the earlier pipe alone stands between the two, which people expect to help.
bool follows_own_barrier(const Trace& trace, const Hazard& hazard) {
  constexpr std::uint32_t kLookBack = 64;
  const Pipe pipe = pipe_of(trace[hazard.earlier]);
  const std::uint32_t end = std::min(hazard.later.index, hazard.earlier.index + kLookBack);
  for (std::uint32_t index = hazard.earlier.index; index < end; ++index) {
    const Op& op = trace[OpRef{hazard.later.core, index}];
    if (op.opcode == Opcode::PipeBarrier && op.barrier == pipe && !op.inserted) return true;
  }
  return false;
}

}  // namespace

void HazardLog::add(const Hazard& hazard) {
  const auto [found, is_new] = index_.try_emplace(
      {code_of(trace_, hazard), trace_[hazard.later].site, trace_[hazard.earlier].site},
      entries_.size());
  if (is_new) {
    entries_.push_back({hazard, counted_op(hazard)});
    return;
  }
  Entry& entry = entries_[found->second];
  if (entry.last_counted != counted_op(hazard)) {
    entry.last_counted = counted_op(hazard);
    ++entry.count;
  }
  if (continues(entry.example, hazard)) {
    entry.example.access.bytes.end = hazard.access.bytes.end;
  } else if (only_warns(trace_, entry.example) && !only_warns(trace_, hazard)) {
    entry.example = hazard;
  }
}

Diagnostics HazardLog::diagnostics() const {
  Diagnostics diagnostics;
  SyncAdvice advice(trace_);
  for (const Entry& entry : entries_) {
    const Hazard& hazard = entry.example;
    const Op& earlier = trace_[hazard.earlier];
    const Op& later = trace_[hazard.later];
    const Code code = code_of(trace_, hazard);
    Diagnostic diagnostic =
        diagnose(code, trace_, trace_.issued(hazard.later), hazard_message(trace_, hazard, code),
                 hazard_fix(trace_, hazard, advice));
    relate(diagnostic, trace_[earlier.site],
           fmt::format("{} here", verbs_of(hazard.earlier_use).past));
    note_earlier_operation(diagnostic, trace_, hazard.earlier);
    if (code == Code::MissingFlag && follows_own_barrier(trace_, hazard)) {
      diagnostic.notes.push_back(
          fmt::format("a barrier on {0} orders only {0}; it does not hold {1}",
                      name_of(pipe_of(earlier)), name_of(pipe_of(later))));
    }
    if (only_warns(trace_, hazard)) diagnostic.severity = Severity::Warning;
    diagnostic.count = entry.count;
    diagnostics.push_back(std::move(diagnostic));
  }
  std::stable_partition(diagnostics.begin(), diagnostics.end(),
                        [](const Diagnostic& each) { return each.severity == Severity::Error; });
  return diagnostics;
}

}  // namespace vusim::checking
