#include <fmt/core.h>

#include <algorithm>

#include "isa/io/data_file.h"
#include "sim/analysis/caveats.h"
#include "sim/analysis/timeline_facts.h"
#include "sim/analysis/verdict.h"
#include "sim/report/html/pages.h"
#include "sim/report/phrases.h"
#include "sim/report/run_text.h"

namespace vusim::html {
namespace {

constexpr std::size_t kMostFindingsListed = 100;
constexpr std::size_t kMostPrintedBytes = 100'000;
constexpr int kLongestQuotedLine = 200;
constexpr int kValuesPreviewWidth = 160;

Html quoted_line(const Place& place, const std::string& label) {
  if (place.line == 0) return {};
  const Html text = code(shorten(printable(place.text), kLongestQuotedLine));
  return element("div", fmt::format("{}:{}{}: ", place.file, place.line, label) + text);
}

// A fix quotes code in backticks.
Html with_code(const std::string& fix) {
  const std::size_t open = fix.find('`');
  const std::size_t close = open == std::string::npos ? open : fix.find('`', open + 1);
  if (close == std::string::npos) return fix;
  return fix.substr(0, open) + code(fix.substr(open + 1, close - open - 1)) +
         with_code(fix.substr(close + 1));
}

Html finding_box(const Diagnostic& finding) {
  const char* severity = finding.severity == Severity::Error ? "error" : "warning";
  Html content = strong(fmt::format("{} [{}] ", severity, info(finding.code).name));
  content += finding.message;
  if (finding.count > 1) content += fmt::format(" ({} times)", grouped(finding.count));
  content += quoted_line(finding.place, "");
  if (finding.related) content += quoted_line(*finding.related, ", " + finding.related_label);
  for (const std::string& remark : finding.notes) content += element("div", remark);
  if (!finding.fix.empty()) content += element("div", strong("Fix: ") + with_code(finding.fix));
  return element("div", content, {{"class", fmt::format("finding {}", severity)}}) + "\n";
}

Html headline_figures(const Result& result) {
  std::string setting = fmt::format(" (modelled), {:.4g} µs on {} at {} MHz; {} on {}",
                                    result.time_us(), result.chip.name(), result.chip.clock_mhz(),
                                    counted(result.instructions, "instruction"),
                                    counted(std::ssize(result.program.trace.cores), "core"));
  if (result.timing.warm) setting += "; warm";
  if (!result.program.params.empty()) setting += "; " + params_text(result.program.params);
  return paragraph(strong(counted(result.timing.cycles.count(), "cycle")) + setting);
}

Html cycles_by_region(const Result& result) {
  const Table regions = regions_table(result);
  if (regions.empty()) return {};
  // The last column's bar of letters becomes a drawn one.
  std::vector<std::vector<Html>> rows;
  for (const std::vector<Cell>& cells : regions.rows()) {
    const Cycles cycles = result.timing.regions[rows.size()].cycles;
    std::vector<Html>& row = rows.emplace_back();
    for (const Cell& cell : cells) row.emplace_back(cell.text);
    const std::int64_t percent = cycles * 100 / std::max(result.timing.cycles, Cycles{1});
    row.back() =
        element("span", {}, {{"class", "share"}, {"style", fmt::format("--share: {}%", percent)}});
  }
  return heading(regions_title(result)) + table(regions.columns(), rows);
}

// Averaged over the cores, as a pipe's cycles are.
Cycles cycles_in_cpp(const Result& result) {
  if (!result.timing.timeline) return {};
  const Timeline& timeline = *result.timing.timeline;
  Cycles sum;
  for (const auto& lanes : timeline.lanes) {
    for (const Interval& interval : lanes[index_of(Pipe::S)]) {
      if (is_lead_in(result.program.trace, timeline, interval))
        sum += interval.end - interval.begin;
    }
  }
  return sum / std::ssize(timeline.lanes);
}

Html which_core_note(const Result& result) {
  if (result.program.trace.cores.size() < 2) return {};
  return note(
      fmt::format("A pipe's cycles in that sentence are averages over the cores, as under \"Cycles "
                  "by pipe\". Its "
                  "line, the timeline and the source are those of core {}, which finishes last.",
                  result.timing.last_core));
}

Html cycles_by_pipe(const Result& result) {
  std::vector<CauseBar> bars;
  std::vector<std::vector<Html>> rows;
  for (const Pipe pipe : kPipes) {
    const PipeUsage& usage = result.timing.pipes[index_of(pipe)];
    if (usage.idle == result.timing.cycles) continue;
    CauseBar bar{std::string(name_of(pipe)), usage.split, usage.idle};
    if (pipe == Pipe::S) bar.cpp = std::min(cycles_in_cpp(result), usage.split.working);
    bar.split.working -= bar.cpp;
    bars.push_back(bar);
    rows.push_back({name_of(pipe), grouped(usage.split.working), grouped(usage.split.stalled()),
                    grouped(usage.idle), grouped(usage.busy)});
  }
  if (bars.empty()) return {};
  const bool averaged = result.program.trace.cores.size() > 1;
  const std::vector<Column> columns{{"pipe"},
                                    {"working", Align::Right},
                                    {"stalled", Align::Right},
                                    {"idle", Align::Right},
                                    {"busy (an instruction in flight)", Align::Right}};
  return heading(averaged ? "Cycles by pipe, averaged over the cores" : "Cycles by pipe") +
         cause_figure(bars) + table(columns, rows);
}

Html outputs_table(const Result& result) {
  std::vector<std::vector<Html>> rows;
  for (const BufferValues& kept : result.buffers) {
    const Buffer& buffer = result.program.trace[kept.buffer];
    if (buffer.kind != BufferKind::Output) continue;
    rows.push_back({code(buffer.name), type_and_shape(buffer.type, buffer.shape),
                    code(values_preview(kept.values, kValuesPreviewWidth))});
  }
  if (rows.empty()) return {};
  return heading("Outputs") + table({{"buffer"}, {"type"}, {"values"}}, rows);
}

Html printed_text(const Result& result) {
  if (result.printed.empty()) return {};
  const bool cut = result.printed.size() > kMostPrintedBytes;
  return folded("What it printed",
                code_block(result.printed.substr(0, kMostPrintedBytes)) +
                    (cut ? note("This is the start; --json has more.") : Html()));
}

Html checks_table(const Result& result) {
  std::vector<std::vector<Html>> rows;
  for (const ValueCheck& check : result.checks) {
    const Agreement& agreement = check.agreement;
    rows.push_back(
        {strong(check_verdict(check).text), code(check_subject(check)), checker_name(check),
         check.not_checked.empty()
             ? fmt::format("error {:.2g}, bound {:.2g}", agreement.error, agreement.bound)
             : check.not_checked});
  }
  if (rows.empty()) return {};
  return heading("Checks") + table({{"result"}, {"expectation"}, {"against"}, {"detail"}}, rows);
}

Html assumptions_table(const Result& result) {
  std::vector<std::vector<Html>> rows;
  for (const std::size_t index : result.timing.assumptions) {
    const ChipParameter& parameter = result.chip.parameters()[index];
    rows.push_back({code(parameter.key), fmt::format("{} {}", parameter.value, parameter.unit),
                    parameter.description});
  }
  if (rows.empty()) return {};
  return folded("The cycles rest on " + counted(std::ssize(rows), "assumed parameter"),
                table({{"parameter"}, {"value"}, {"meaning"}}, rows));
}

}  // namespace

Html findings_section(const Diagnostics& diagnostics) {
  if (diagnostics.empty()) return {};
  const std::size_t listed = std::min(diagnostics.size(), kMostFindingsListed);
  Html boxes;
  for (std::size_t index = 0; index < listed; ++index) boxes += finding_box(diagnostics[index]);
  if (listed < diagnostics.size()) {
    boxes += note(fmt::format("These are the first {}; {} more are not listed.", listed,
                              diagnostics.size() - listed));
  }
  const auto errors = std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity);
  const std::string title = fmt::format("Findings: {}, {}", counted(errors, "error"),
                                        counted(std::ssize(diagnostics) - errors, "warning"));
  const auto mismatches = std::ranges::count(diagnostics, Code::Mismatch, &Diagnostic::code);
  return folded(title, boxes, /*open=*/errors + mismatches > 0);
}

Html caveats_note(const std::vector<std::string>& caveats) {
  return caveats.empty() ? Html() : paragraph(join(caveats, " "));
}

Html run_sections(const Result& result, RunView view) {
  const Html verdict = callout(verdict_of(result).sentence);
  if (!result.ran) {
    return verdict + findings_section(result.diagnostics) + stopped_run_figure(result) +
           printed_text(result);
  }
  return headline_figures(result) + verdict + which_core_note(result) +
         paragraph(doubt_text(result) + traffic_sentence(result)) +
         caveats_note(caveats_of(result)) + findings_section(result.diagnostics) +
         cycles_by_region(result) + run_figure(result, view) + cycles_by_pipe(result) +
         printed_text(result) + outputs_table(result) + checks_table(result) +
         assumptions_table(result);
}

std::string failure_page(const Diagnostics& errors) {
  return page("No report",
              caution("The command stopped at an error, so this page has no results.") +
                  findings_section(errors));
}

std::string run_page(const Result& result) {
  return page(result.program.name, run_sections(result));
}

}  // namespace vusim::html
