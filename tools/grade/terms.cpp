#include "tools/grade/terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "isa/io/data_file.h"

namespace vusim::grade {
namespace {

// From the teacher's buffers to the submission's.
using Counterparts = std::map<BufferId, BufferId>;

bool is_used_by(const Expectation& expectation, BufferId id) {
  return expectation.buffer == id ||
         std::ranges::count(expectation.formula, id, &FormulaStep::input) > 0;
}

bool is_required(const Program& exercise, BufferId id) {
  return exercise.trace[id].kind != BufferKind::Scratch ||
         std::ranges::any_of(exercise.expectations, [&](const Expectation& expectation) {
           return is_used_by(expectation, id);
         });
}

// In global memory the rows lie as the caller has them; in the UB their pitch is the program's own.
std::string layout_of(const Buffer& buffer) {
  std::string text =
      fmt::format("{} {}", name_of(buffer.space), type_and_shape(buffer.type, buffer.shape));
  if (buffer.space == Space::Gm && !buffer.dense()) text += fmt::format(" pitch={}", buffer.pitch);
  return text;
}

bool share_bytes(const Buffer& one, const Buffer& other) {
  return one.space == other.space && one.bytes.overlaps(other.bytes);
}

Diagnostic breach(const Trace& trace, const Buffer& buffer, std::string message) {
  return diagnose(Code::Input, place_of(trace[buffer.site]), std::move(message),
                  "declare it as the exercise does");
}

Expected<Counterparts> find_counterparts(const Program& exercise, const Program& submission) {
  Counterparts counterparts;
  for (std::size_t index = 0; index < exercise.trace.buffers.size(); ++index) {
    const auto id = static_cast<BufferId>(index);
    const Buffer& wanted = exercise.trace[id];
    const BufferId own = submission.trace.find_buffer(wanted.name);
    const bool required = is_required(exercise, id);
    if (own != BufferId::Raw && layout_of(submission.trace[own]) == layout_of(wanted)) {
      // A table that the teacher has filled comes with its data, to those who keep it.
      if (required || wanted.initialised) counterparts[id] = own;
    } else if (required && own == BufferId::Raw) {
      return diagnose(Code::Input, Place{submission.name},
                      fmt::format("it lacks the exercise's buffer {}", wanted.name),
                      "declare it as the exercise does");
    } else if (required) {
      return breach(submission.trace, submission.trace[own],
                    fmt::format("{} is {}, but the exercise has {}", wanted.name,
                                layout_of(submission.trace[own]), layout_of(wanted)));
    }
  }
  return counterparts;
}

// An output that lies on an input starts with that input's values.
std::optional<Diagnostic> find_new_alias(const Trace& exercise, const Trace& submission,
                                         const Counterparts& counterparts) {
  for (const auto& [id, own] : counterparts) {
    for (const auto& [other_id, other_own] : counterparts) {
      if (other_id >= id || share_bytes(exercise[id], exercise[other_id])) continue;
      if (!share_bytes(submission[own], submission[other_own])) continue;
      return breach(submission, submission[own],
                    fmt::format("{} shares its bytes with {}, which in the exercise it does not",
                                exercise[id].name, exercise[other_id].name));
    }
  }
  return std::nullopt;
}

std::optional<Diagnostic> take_data(const Program& exercise, const Counterparts& counterparts,
                                    Program& submission) {
  std::vector<DataSpec> data;
  for (DataSpec spec : exercise.data) {
    const auto own = counterparts.find(spec.buffer);
    if (own == counterparts.end()) continue;
    spec.buffer = own->second;
    data.push_back(std::move(spec));
  }
  for (const DataSpec& spec : submission.data) {
    if (std::ranges::count(data, spec.buffer, &DataSpec::buffer) > 0) continue;
    const Buffer& buffer = submission.trace[spec.buffer];
    return diagnose(Code::Input, place_of(submission.trace[buffer.site]),
                    fmt::format("{} starts with data that the exercise does not give", buffer.name),
                    "declare it without data, and fill it with instructions");
  }
  submission.data = std::move(data);
  for (Buffer& buffer : submission.trace.buffers) buffer.kind = BufferKind::Scratch;
  for (const auto& [id, own] : counterparts) {
    Buffer& buffer = submission.trace.buffers[static_cast<std::size_t>(own)];
    buffer.kind = exercise.trace[id].kind;
    buffer.initialised = exercise.trace[id].initialised;
  }
  return std::nullopt;
}

SiteTable without_waivers(const SiteTable& sites) {
  SiteTable strict;
  for (std::size_t index = 0; index < sites.size(); ++index) {
    Site site = sites[static_cast<SiteId>(index)];
    site.allowed.clear();
    strict.add(std::move(site));
  }
  return strict;
}

void take_expectations(const Program& exercise, const Counterparts& counterparts,
                       Program& submission) {
  SiteTable sites = without_waivers(*submission.trace.sites);
  submission.expectations = exercise.expectations;
  for (Expectation& expectation : submission.expectations) {
    expectation.buffer = counterparts.at(expectation.buffer);
    expectation.site = sites.add(exercise.trace[expectation.site]);
    for (FormulaStep& step : expectation.formula) {
      if (step.op == FormulaOp::Input) step.input = counterparts.at(step.input);
    }
  }
  submission.trace.sites = std::make_shared<SiteTable>(std::move(sites));
}

Diagnostics impose(const Program& exercise, Program& submission) {
  const Expected<Counterparts> counterparts = find_counterparts(exercise, submission);
  if (!counterparts) return counterparts.errors();
  if (auto error = find_new_alias(exercise.trace, submission.trace, *counterparts)) return {*error};
  if (auto error = take_data(exercise, *counterparts, submission)) return {*error};
  take_expectations(exercise, *counterparts, submission);
  return {};
}

}  // namespace

Assembly hold_to(const Terms& terms, Assembly submission) {
  for (Diagnostic& found : submission.diagnostics) found.waived_in_source = false;
  if (has_final_errors(submission.diagnostics)) return submission;
  Diagnostics breaches = impose(terms.program, submission.program);
  if (!breaches.empty()) submission.diagnostics = std::move(breaches);
  return submission;
}

}  // namespace vusim::grade
