#include "tools/ascendc/runtime/app_session.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "isa/asm/printer.h"
#include "isa/io/files.h"
#include "sim/report/diagnostic_text.h"
#include "sim/report/run_json.h"
#include "sim/report/run_text.h"
#include "sim/report/timeline_text.h"
#include "tools/console/console.h"
#include "tools/options/output_files.h"

namespace vusim::abi {
namespace {

constexpr Option kJsonFileOption =
    report_option("--json-file", "Write all launches as one JSON document");
constexpr Option kVasmOption{.name = "--vasm",
                             .value = "FILE",
                             .help = "Write the launch's instructions as a .vasm program",
                             .writes = Writes::Code};
constexpr Option kQuietOption{"--quiet", "", "Print findings only, without the cycle report", "-q"};

// The first launch writes `report.html`, the second `report.2.html`.
std::string path_for_launch(const std::string& path, int launch) {
  if (launch == 1 || path.starts_with("/dev/")) return path;
  const std::size_t dot = path.find_last_of("./");
  const std::size_t stem = dot != std::string::npos && path[dot] == '.' ? dot : path.size();
  return fmt::format("{}.{}{}", path.substr(0, stem), launch, path.substr(stem));
}

// Set once the session exists, so that a program which never launches reads no options at exit.
void (*finish_session)() = nullptr;

// Registered as the library loads, so that it runs after the program's own exit handlers.
[[maybe_unused]] const int kExitHandler = std::atexit([] {
  if (finish_session != nullptr) finish_session();
});

}  // namespace

std::vector<OptionGroup> launch_option_groups() {
  OptionGroup reports = waveform_options();
  reports.options.insert(reports.options.begin(),
                         {kJsonFileOption, kCsvOption, kVasmOption, kQuietOption});
  return {timing_options(), check_options(), sync_options(), reports, timeline_options()};
}

AppSession& AppSession::app() {
  // Never destroyed, because the exit handler needs it.
  static AppSession& session = *new AppSession;
  return session;
}

AppSession::AppSession() {
  const Usage usage{.name = "cc",
                    .summary = "The options of a compiled program, in VUSIM_OPTIONS",
                    .groups = launch_option_groups()};
  const char* line = std::getenv(kOptionsVariable);
  Expected<Arguments> arguments = parse_argument_line(usage, line != nullptr ? line : "");
  if (!arguments) {
    Diagnostics errors = arguments.errors();
    for (Diagnostic& error : errors) error.place.file = kOptionsVariable;
    quit(errors);
  }
  arguments_ = std::move(*arguments);
  if (arguments_.has(kHelpOption)) {
    print_error(help_text(usage));
    quit({});
  }
  read_settings(usage);
  // A host program knows nothing of findings, so its own exit status is overruled if there are any.
  finish_session = [] {
    if (const int status = app().conclude(); status != 0) std::_Exit(status);
  };
}

void AppSession::add_options(const Usage& usage, const Arguments& arguments) {
  for (const Option& option : usage.options()) {
    for (const std::string& value : arguments.values(option)) arguments_.add(option, value);
  }
  read_settings(usage);
}

void AppSession::read_settings(const Usage& usage) {
  if (const std::optional<Diagnostic> error = claim_outputs(usage, arguments_)) quit({*error});
  Expected<RunSettings> settings = read_run_settings(arguments_);
  if (!settings) quit(settings.errors());
  settings_ = std::move(*settings);
  timeline_ = read_timeline_reports(arguments_, settings_.sim);
}

Diagnostics AppSession::write_files(const Result& result) const {
  RunSettings settings = settings_;
  settings.vcd_path = path_for_launch(settings.vcd_path, launches_);
  Diagnostics errors = write_run_files(result, settings);
  TimelineReports timeline = timeline_;
  for (std::optional<std::string>* path : {&timeline.html_path, &timeline.trace_path}) {
    if (*path) *path = path_for_launch(**path, launches_);
  }
  append(errors, write_timeline_reports(result, timeline));
  const auto write = [&](const Option& option, const auto& make_content) {
    const std::optional<std::string> path = arguments_.value(option);
    if (!path || !result.ran) return;
    if (auto error = write_file(path_for_launch(*path, launches_), make_content())) {
      errors.push_back(*error);
    }
  };
  write(kCsvOption, [&] { return run_csv(result); });
  write(kVasmOption, [&] { return print_trace(result.program.trace); });
  return errors;
}

void AppSession::host_launch(const std::string& kernel,
                             const std::function<void(Recording&)>& run) {
  const JobExecutor executor([&](const Job& job) {
    Recording recording(job.options);
    run(recording);
    return recording.finish();
  });
  report(simulate({.program = {.name = kernel}}, settings_.sim, executor));
}

void AppSession::report(Result result) {
  ++launches_;
  device_fault |= !result.ran;
  // An app has one launch to give up on, so to it --max-idle is a limit like the others.
  if (result.hung) result.diagnostics.back().code = Code::Limit;
  append(result.diagnostics, write_files(result));
  std::fflush(stdout);
  if (result.ran && !arguments_.has(kQuietOption)) {
    print_error(run_text_report(result, error_style()));
  }
  if (result.ran && timeline_.print) print_error(timeline_text(result, error_style()));
  print_error(listed_text(result.diagnostics, cap_, error_style()));
  if (arguments_.has(kJsonFileOption)) runs_.push(run_json(result));
  status_ = std::max(status_, exit_status(result.diagnostics));
}

void AppSession::report(const Diagnostics& found) {
  Result unwaived;
  add_diagnostics(unwaived, found, settings_.sim);
  const Diagnostics& diagnostics = unwaived.diagnostics;
  std::fflush(stdout);
  print_error(listed_text(diagnostics, cap_, error_style()));
  append(host_diagnostics_, diagnostics);
  status_ = std::max(status_, exit_status(diagnostics));
}

int AppSession::conclude() {
  if (const std::optional<std::string> path = arguments_.value(kJsonFileOption)) {
    const Json document = Json::document(status_ == ExitStatus::Ok)
                              .add("launches", runs_)
                              .add("diagnostics", diagnostics_json(host_diagnostics_));
    if (const auto error = write_file(*path, document.text() + "\n")) report(Diagnostics{*error});
  }
  std::fflush(nullptr);
  print_error(unlisted_text(cap_, error_style()));
  return static_cast<int>(status_);
}

}  // namespace vusim::abi
