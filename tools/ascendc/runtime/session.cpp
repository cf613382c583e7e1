#include "tools/ascendc/runtime/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "isa/asm/printer.h"
#include "isa/io/files.h"
#include "sim/report/run_json.h"
#include "sim/report/run_text.h"
#include "sim/report/timeline_text.h"
#include "tools/console/console.h"

namespace vusim::abi {
namespace {

constexpr Option kJsonFileOption =
    report_option("--json-file", "Write all launches as one JSON document");
constexpr Option kVasmOption{"--vasm", "FILE",
                             "Write the launch's instructions as a .vasm program"};
constexpr Option kQuietOption{"--quiet", "", "Print findings only, without the cycle report", "-q"};
constexpr Option kIdleOption{"--max-idle", "SECONDS",
                             "The limit on a kernel's C++ between two instructions (default: 10)"};
constexpr std::int64_t kDefaultIdleSeconds = 10;
constexpr std::int64_t kMostIdleSeconds = 1'000'000;

std::string caveats(const std::vector<std::string>& stand_ins) {
  std::string text =
      "The kernel's own scalar C++ (loops, address arithmetic, scalar maths) is not timed.";
  if (!stand_ins.empty()) {
    text += fmt::format(
        " Other instructions stand in for {}: the values are right, but the cycles of those lines "
        "are not the chip's.",
        join(stand_ins, ", "));
  }
  return "\n" + wrap(text) + "\n";
}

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
  OptionGroup checks = check_options();
  checks.options.push_back(kIdleOption);
  OptionGroup reports = waveform_options();
  reports.options.insert(reports.options.begin(),
                         {kJsonFileOption, kCsvOption, kVasmOption, kQuietOption});
  return {chip_options(), checks, sync_options(), reports, timeline_options()};
}

Session& Session::instance() {
  // Never destroyed, because the exit handler needs it.
  static Session& session = *new Session;
  return session;
}

Session::Session() {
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
  read_settings();
  finish_session = [] { instance().finish(); };
}

void Session::add_options(const Usage& usage, const Arguments& arguments) {
  for (const Option& option : usage.options()) {
    for (const std::string& value : arguments.values(option)) arguments_.add(option, value);
  }
  read_settings();
}

void Session::read_settings() {
  RunSettings defaults;
  Expected<RunSettings> settings = read_run_settings(arguments_, std::move(defaults));
  if (!settings) quit(settings.errors());
  settings_ = std::move(*settings);
  timeline_ = read_timeline_reports(arguments_, settings_.sim);
  const Expected<std::int64_t> idle =
      arguments_.integer(kIdleOption, kDefaultIdleSeconds, 1, kMostIdleSeconds);
  if (!idle) quit(idle.errors());
  idle_seconds_ = *idle;
}

Diagnostics Session::write_files(const Result& result) const {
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

void Session::report(Result result, const std::vector<std::string>& stand_ins) {
  ++launches_;
  device_fault_ |= !result.ran;
  append(result.diagnostics, write_files(result));
  std::fflush(stdout);
  if (result.ran && !arguments_.has(kQuietOption)) {
    print_error(run_text_report(result, error_style()) + caveats(stand_ins));
  }
  if (result.ran && timeline_.print) print_error(timeline_text(result, error_style()));
  print_diagnostics(result.diagnostics);
  if (arguments_.has(kJsonFileOption)) {
    Json names = Json::array();
    for (const std::string& name : stand_ins) names.push(name);
    runs_.push(run_json(result).add("stand_ins", names));
  }
  status_ = std::max(status_, exit_status(result.diagnostics));
}

void Session::report(const Diagnostics& diagnostics) {
  std::fflush(stdout);
  print_diagnostics(diagnostics);
  append(host_diagnostics_, diagnostics);
  status_ = std::max(status_, exit_status(diagnostics));
}

void Session::quit(const Diagnostics& diagnostics) {
  report(diagnostics);
  finish();
  std::_Exit(static_cast<int>(status_));
}

// A host program knows nothing of findings, so its own exit status is overruled if there are any.
void Session::finish() {
  if (const std::optional<std::string> path = arguments_.value(kJsonFileOption)) {
    const Json document = Json::document(status_ == ExitStatus::Ok)
                              .add("launches", runs_)
                              .add("diagnostics", diagnostics_json(host_diagnostics_));
    if (const auto error = write_file(*path, document.text() + "\n")) report({*error});
  }
  std::fflush(nullptr);
  if (status_ != ExitStatus::Ok) std::_Exit(static_cast<int>(status_));
}

}  // namespace vusim::abi
