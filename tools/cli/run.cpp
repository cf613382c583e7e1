// vusim run
#include <fmt/core.h>

#include "isa/io/files.h"
#include "sim/report/run_json.h"
#include "sim/report/run_text.h"
#include "sim/report/timeline_text.h"
#include "tools/cli/command.h"
#include "tools/cli/served_call.h"
#include "tools/cli/study_options.h"
#include "tools/console/console.h"
#include "tools/options/timeline_reports.h"
#include "tools/profiler/profile_comparison.h"

namespace vusim {
namespace {

constexpr Option kRunProfileOption{
    "--profile", "PATH[:OPERATOR]",
    "Set the vendor profiler's CSV file, or their folder, beside the model"};

std::optional<Diagnostic> check_single_run(const Study& study) {
  if (study.workloads.size() > 1) {
    return usage_error(
        fmt::format("unexpected argument '{}': `vusim run` takes one program, not {}",
                    study.workloads[1].name, study.workloads.size()),
        fmt::format("name one, such as {}, or use `vusim compare`", study.workloads.front().name));
  }
  for (const Axis& axis : study.sweep.axes) {
    if (axis.values.size() == 1) continue;
    return usage_error(fmt::format("-D {}: `vusim run` takes a single value", axis.name),
                       "use `vusim compare` or `vusim check` for a sweep");
  }
  return std::nullopt;
}

Diagnostics write_run_reports(const Arguments& arguments, const Result& result) {
  Diagnostics errors;
  if (const std::optional<std::string> path = arguments.value(kCsvOption); path && result.ran) {
    if (std::optional<Diagnostic> error = write_file(*path, run_csv(result))) {
      errors.push_back(*error);
    }
  }
  return errors;
}

Expected<Outcome> execute_run(const Arguments& arguments) {
  Expected<RunSettings> settings = read_run_settings(arguments);
  if (!settings) return settings.errors();
  const TimelineReports reports = read_timeline_reports(arguments, settings->sim);
  const Expected<Study> study = read_study(arguments, arguments.values(kProgramsOption), *settings);
  if (!study) return study.errors();
  if (std::optional<Diagnostic> error = check_single_run(*study)) return *error;
  std::optional<DeviceProfile> profile;
  if (const std::optional<std::string> path = arguments.value(kRunProfileOption)) {
    Expected<DeviceProfile> read = read_device_profile(*path);
    if (!read) return read.errors();
    profile = std::move(*read);
  }

  Result result = study->workloads.front().run(study->sweep.point(0), study->sim);
  append(result.diagnostics, write_timeline_reports(result, reports));
  append(result.diagnostics, write_run_files(result, *settings));
  append(result.diagnostics, write_run_reports(arguments, result));
  std::optional<ProfileComparison> beside;
  if (profile && result.ran) beside = compare_with_profile(result, *profile);
  const auto json = [&] {
    Json document = run_json(result);
    if (profile) document.add("profile", beside ? profile_json(*beside) : Json());
    return document.text();
  };
  const auto text = [&] {
    return run_text_report(result, output_style()) +
           (beside ? profile_text(*beside, output_style()) : "") +
           (reports.print ? timeline_text(result, output_style()) : "");
  };
  Outcome outcome = outcome_of(arguments, json, text, result.diagnostics);
  if (ServedCall* call = ServedCall::current()) call->collect_arrays(result);
  return outcome;
}

}  // namespace

Command run_command() {
  return {{.name = "run",
           .summary = "Run one program: its values, its hazards, and its cycles line by line",
           .details = "Cycles come from a model of the chip; they are not measurements.",
           .groups = {{"Arguments", {kProgramsOption}},
                      parameter_options(),
                      seed_options(),
                      input_options(),
                      output_options(),
                      timing_options(),
                      check_options(),
                      cuda_options(),
                      kernel_options(),
                      sync_options(),
                      report_options({kCsvOption, kRunProfileOption}),
                      timeline_options(),
                      waveform_options()},
           .examples = {"vusim run sum256/block_whole",
                        "vusim run sum.vasm -D N=512 --in x=x.npy --out z=z.npy"}},
          execute_run};
}

}  // namespace vusim
