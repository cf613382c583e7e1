#include "sim/report/check_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/report/run_json.h"

namespace vusim {
namespace {

constexpr int kDetailIndent = 4;

std::string detail_line(std::string_view text) {
  return std::string(kDetailIndent, ' ') + wrap(text, kDetailIndent);
}

std::string tally_headline(const ProgramTally& tally, const Style& style) {
  std::string line = style.paint(Tone::Strong, tally.name) + ": ";
  if (tally.checked == 0) {
    line += style.paint(Tone::Caution, "not checked");
  } else if (tally.failed == 0) {
    line += style.paint(Tone::Good, "ok") + " at " + counted(tally.checked, "shape");
  } else {
    line += tally.checked == 1
                ? style.paint(Tone::Bad, "FAILED")
                : fmt::format("{} at {} of {}", style.paint(Tone::Bad, "FAILED"),
                              grouped(tally.failed), counted(tally.checked, "shape"));
  }
  if (tally.skipped > 0) line += fmt::format(", {} skipped by .require", grouped(tally.skipped));
  return line + "\n";
}

std::string failing_shapes_text(const ProgramTally& tally) {
  const std::vector<Params>& shapes = tally.smallest_failures;
  if (shapes.empty() || shapes.front().empty()) return "";
  std::string text = detail_line("smallest failing shape: " + params_text(shapes.front()));
  std::vector<std::string> others;
  for (std::size_t i = 1; i < shapes.size(); ++i) others.push_back(params_text(shapes[i]));
  if (const std::int64_t more = tally.failed - std::ssize(shapes); more > 0) {
    others.push_back(fmt::format("and {} more", grouped(more)));
  }
  return others.empty() ? text : text + detail_line("then: " + join(others, "; "));
}

std::string tally_text(const ProgramTally& tally, const Style& style) {
  std::string text = tally_headline(tally, style) + failing_shapes_text(tally);
  if (tally.most_cycles > Cycles{0}) {
    const std::string cycles = counted(tally.most_cycles.count(), "modelled cycle");
    text += detail_line(tally.checked == 1
                            ? cycles
                            : fmt::format("at most {} ({})", cycles, params_text(tally.slowest)));
  }
  for (const auto& [gap, shapes] : tally.gaps) {
    const std::string where = shapes < tally.checked ? " at " + counted(shapes, "shape") : "";
    text += detail_line(fmt::format("not traced exactly{}: {}", where, gap));
  }
  return text;
}

Json tally_json(const ProgramTally& tally) {
  Json gaps = Json::array();
  for (const auto& [gap, shapes] : tally.gaps) {
    gaps.push(Json::object().add("reason", gap).add("shapes", shapes));
  }
  return Json::object()
      .add("program", tally.name)
      .add("checked", tally.checked)
      .add("skipped", tally.skipped)
      .add("failed", tally.failed)
      .add("max_cycles", tally.most_cycles)
      .add("untraced", gaps);
}

}  // namespace

std::string check_text(const SweepCheck& check, const Style& style) {
  std::string text;
  for (const ProgramTally& tally : check.programs) text += tally_text(tally, style);
  if (check.programs.size() > 1) {
    text += fmt::format("\nIn all: {} checked, {} failed, {} skipped.\n",
                        grouped(check.total(&ProgramTally::checked)),
                        grouped(check.total(&ProgramTally::failed)),
                        grouped(check.total(&ProgramTally::skipped)));
  }
  if (!check.complete) text += "Checking stopped early: a shape passed a limit, or several hung.\n";
  return text;
}

Json check_json(const SweepCheck& check) {
  Json failures = Json::array();
  for (const CheckedShape& failure : check.failures) failures.push(Json::from_text(failure.json));
  Json programs = Json::array();
  for (const ProgramTally& tally : check.programs) programs.push(tally_json(tally));
  const std::int64_t failed = check.total(&ProgramTally::failed);
  return Json::document(check.ok())
      .add("checked", check.total(&ProgramTally::checked))
      .add("skipped", check.total(&ProgramTally::skipped))
      .add("failed", failed)
      .add("complete", check.complete)
      .add("failures", failures)
      .add("failures_omitted", failed - std::ssize(check.failures))
      .add("programs", programs)
      .add("diagnostics", diagnostics_json(check.diagnostics));
}

std::string fix_text(const std::string& path, const FixedProgram& fixed, const SweepCheck& check,
                     const Style& style) {
  std::string text = fixed.added.empty()
                         ? fmt::format("Wrote {}, with nothing added.\n", printable(path))
                         : fmt::format("Wrote {}, with {} added:\n", printable(path),
                                       counted(std::ssize(fixed.added), "line"));
  for (const AddedLine& added : fixed.added) {
    text += fmt::format("{:>7} | {}\n", added.line, style.paint(Tone::Good, added.instruction));
  }
  const std::int64_t errors =
      std::ranges::count(check.diagnostics, Severity::Error, &Diagnostic::severity);
  if (errors > 0) {
    text += fmt::format("{} could not be fixed by adding barriers and flags.\n",
                        counted(errors, "error"));
  }
  return text + "\n";
}

Json fix_json(const std::string& path, const FixedProgram& fixed) {
  Json added = Json::array();
  for (const AddedLine& line : fixed.added) {
    added.push(Json::object().add("line", line.line).add("instruction", line.instruction));
  }
  return Json::object().add("file", path).add("added", added);
}

}  // namespace vusim
