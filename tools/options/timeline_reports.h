// The options that show one run's timeline: `--timeline`, `--html` and `--trace`.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sim/run/simulate.h"
#include "tools/options/arguments.h"

namespace vusim {

// Commands with a page of their own list this one alone.
inline constexpr Option kHtmlOption = report_option("--html", "Write a report as one offline page");

// Makes and writes the page if `--html` was given.
[[nodiscard]] std::optional<Diagnostic> write_page(const Arguments& arguments,
                                                   const std::function<std::string()>& make_page);

// For a command that failed: the page that an earlier one left at `--html` would look current, so
// it gives way to the errors. Any other file stays.
[[nodiscard]] std::optional<Diagnostic> replace_old_page(const Arguments& arguments,
                                                         const Diagnostics& errors);

OptionGroup timeline_options();

struct TimelineReports {
  bool print = false;  // the caller does, with `timeline_text`
  std::optional<std::string> html_path;
  std::optional<std::string> trace_path;
};

// Also sets `options` to record what those reports need.
TimelineReports read_timeline_reports(const Arguments& arguments, SimOptions& options);

// A program that did not run gets a page with its findings, and no trace.
[[nodiscard]] Diagnostics write_timeline_reports(const Result& result,
                                                 const TimelineReports& reports);

}  // namespace vusim
