#include "tools/options/timeline_reports.h"

#include <filesystem>
#include <fstream>
#include <sstream>
#include "isa/io/files.h"
#include "sim/report/html/pages.h"
#include "sim/report/perfetto.h"

namespace vusim {
namespace {

constexpr Option kTimelineOption{"--timeline", "", "Draw the timeline in the terminal"};
constexpr Option kTraceOption = report_option("--trace", "Write a trace for ui.perfetto.dev");

}  // namespace

std::optional<Diagnostic> write_page(const Arguments& arguments,
                                     const std::function<std::string()>& make_page) {
  const std::optional<std::string> path = arguments.value(kHtmlOption);
  return path ? write_file(*path, make_page()) : std::nullopt;
}

std::optional<Diagnostic> replace_old_page(const Arguments& arguments, const Diagnostics& errors) {
  const std::optional<std::string> path = arguments.value(kHtmlOption);
  std::error_code missing;
  if (!path || !std::filesystem::is_regular_file(*path, missing)) return std::nullopt;
  // Not `read_file`, after which the page would count as an input.
  std::ostringstream old;
  old << std::ifstream(*path).rdbuf();
  if (!html::is_page(old.view())) return std::nullopt;
  return write_file(*path, html::failure_page(errors));
}

OptionGroup timeline_options() { return {"Reports", {kTimelineOption, kHtmlOption, kTraceOption}}; }

TimelineReports read_timeline_reports(const Arguments& arguments, SimOptions& options) {
  TimelineReports reports{arguments.has(kTimelineOption), arguments.value(kHtmlOption),
                          arguments.value(kTraceOption)};
  if (reports.print || reports.trace_path) options.timeline = true;
  if (reports.html_path) options = html::with_figure_data(std::move(options));
  return reports;
}

Diagnostics write_timeline_reports(const Result& result, const TimelineReports& reports) {
  Diagnostics errors;
  const auto write = [&](const std::string& path, const Expected<std::string>& content) {
    if (!content) return append(errors, content.errors());
    if (std::optional<Diagnostic> error = write_file(path, *content)) errors.push_back(*error);
  };
  if (reports.html_path) write(*reports.html_path, html::run_page(result));
  if (reports.trace_path && result.ran) write(*reports.trace_path, perfetto_trace(result));
  return errors;
}

}  // namespace vusim
