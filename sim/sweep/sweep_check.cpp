#include "sim/sweep/sweep_check.h"

#include <fmt/core.h>

#include <algorithm>

namespace vusim {
namespace {

constexpr std::size_t kNamedFailures = 6;
// Each takes `SimOptions::max_idle`, so thousands would be a hang of our own.
constexpr int kMostHangs = 3;

bool is_smaller_shape(const CheckedShape& a, const CheckedShape& b) {
  if (a.input_elements != b.input_elements) return a.input_elements < b.input_elements;
  for (std::size_t axis = 0; axis < a.point.size(); ++axis) {
    if (a.point[axis] != b.point[axis]) return a.point[axis].value < b.point[axis].value;
  }
  return a.program < b.program;
}

void keep_if_small(std::vector<CheckedShape>& kept, CheckedShape shape, std::size_t most) {
  kept.insert(std::ranges::upper_bound(kept, shape, is_smaller_shape), std::move(shape));
  if (kept.size() > most) kept.pop_back();
}

CheckedShape outline_of(const CheckedShape& shape) {
  return {shape.program, shape.point, shape.status, shape.input_elements};
}

bool has_code(const Diagnostics& diagnostics, Code code) {
  return std::ranges::find(diagnostics, code, &Diagnostic::code) != diagnostics.end();
}

}  // namespace

CheckedShape checked_shape(const Result& result) {
  CheckedShape shape{.cycles = result.timing.cycles,
                     .diagnostics = result.diagnostics,
                     .gaps = result.gaps,
                     .hung = result.hung};
  if (!result.ok()) {
    shape.status =
        has_code(result.diagnostics, Code::Require) ? ShapeStatus::Skipped : ShapeStatus::Failed;
  }
  for (const Buffer& buffer : result.program.trace.buffers) {
    if (buffer.kind == BufferKind::Input) shape.input_elements += buffer.shape.elements();
  }
  // Assembly stopped before any input was declared, so the size is unknown.
  if (!result.ran && shape.input_elements == 0) shape.input_elements = INT64_MAX;
  return shape;
}

std::int64_t SweepCheck::total(std::int64_t ProgramTally::*count) const {
  std::int64_t sum = 0;
  for (const ProgramTally& program : programs) sum += program.*count;
  return sum;
}

SweepTally::SweepTally(const std::vector<std::string>& programs) : smallest_(programs.size()) {
  for (const std::string& name : programs) check_.programs.push_back({name});
}

bool SweepTally::add(CheckedShape shape) {
  ProgramTally& tally = check_.programs[shape.program];
  if (shape.status == ShapeStatus::Skipped) {
    ++tally.skipped;
    if (first_refusal_.empty()) first_refusal_ = std::move(shape.diagnostics);
    return true;
  }
  ++tally.checked;
  if (shape.cycles > tally.most_cycles) {
    tally.most_cycles = shape.cycles;
    tally.slowest = shape.point;
  }
  for (const std::string& gap : shape.gaps) ++tally.gaps[gap];
  add_findings(shape);
  hangs_ += shape.hung ? 1 : 0;
  const bool within_limits = !has_code(shape.diagnostics, Code::Limit) && hangs_ < kMostHangs;
  check_.complete &= within_limits;
  if (shape.status == ShapeStatus::Failed) {
    ++tally.failed;
    std::vector<CheckedShape>& smallest = smallest_[shape.program];
    keep_if_small(smallest, outline_of(shape), kNamedFailures);
    keep_if_small(check_.failures, std::move(shape), kMostListedFailures);
  }
  return within_limits;
}

void SweepTally::add_findings(const CheckedShape& shape) {
  std::map<FindingKey, Finding> found;
  for (const Diagnostic& diagnostic : shape.diagnostics) {
    const FindingKey key{shape.program,         diagnostic.code,
                         diagnostic.severity,   diagnostic.place.file,
                         diagnostic.place.line, diagnostic.related ? diagnostic.related->line : 0};
    Finding& finding =
        found.try_emplace(key, Finding{outline_of(shape), found.size()}).first->second;
    finding.smallest.diagnostics.push_back(diagnostic);
  }
  for (auto& [key, finding] : found) {
    Finding& known = findings_[key];
    finding.shapes = ++known.shapes;
    if (finding.shapes == 1 || is_smaller_shape(finding.smallest, known.smallest)) {
      known = std::move(finding);
    }
  }
}

Diagnostics SweepTally::list_findings() {
  std::vector<Finding*> sorted;
  for (auto& entry : findings_) sorted.push_back(&entry.second);
  std::ranges::sort(sorted, [](const Finding* a, const Finding* b) {
    const CheckedShape& first = a->smallest;
    const CheckedShape& second = b->smallest;
    if (first.status != second.status) return first.status == ShapeStatus::Failed;
    return is_smaller_shape(first, second) ||
           (!is_smaller_shape(second, first) && a->position < b->position);
  });
  Diagnostics diagnostics;
  for (Finding* finding : sorted) {
    std::string note = "in " + check_.programs[finding->smallest.program].name;
    for (const Param& param : finding->smallest.point) {
      note += fmt::format(" -D {}={}", param.name, to_string(param.value));
    }
    if (finding->shapes > 1)
      note += fmt::format(", the smallest of {} such shapes", finding->shapes);
    for (Diagnostic& diagnostic : finding->smallest.diagnostics) {
      if (!finding->smallest.point.empty() || check_.programs.size() > 1) {
        diagnostic.notes.push_back(note);
      }
      diagnostics.push_back(std::move(diagnostic));
    }
  }
  return diagnostics;
}

SweepCheck SweepTally::finish() {
  for (std::size_t program = 0; program < smallest_.size(); ++program) {
    for (CheckedShape& shape : smallest_[program]) {
      check_.programs[program].smallest_failures.push_back(std::move(shape.point));
    }
  }
  check_.diagnostics = list_findings();
  if (check_.total(&ProgramTally::checked) == 0) {
    for (Diagnostic& refusal : first_refusal_) {
      refusal.notes.emplace_back("every shape was skipped, so nothing was checked");
    }
    append(check_.diagnostics, std::move(first_refusal_));
  }
  return std::move(check_);
}

}  // namespace vusim
