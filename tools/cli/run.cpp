// vusim run
#include <fmt/core.h>

#include "isa/io/files.h"
#include "sim/report/run_json.h"
#include "sim/report/run_text.h"
#include "sim/report/timeline_text.h"
#include "tools/cli/command.h"
#include "tools/cli/runner.h"
#include "tools/options/console.h"
#include "tools/options/timeline_reports.h"

namespace vusim {
namespace {

constexpr Option kRunProgram{.name = "PROGRAM",
                             .help = "A .vasm file, or a name that `vusim programs` lists",
                             .required = true};

std::optional<Diagnostic> check_single_run(const Runner& runner) {
  if (runner.sources().size() > 1) {
    return usage_error(
        fmt::format("`vusim run` takes one program, and the folder has {}",
                    runner.sources().size()),
        fmt::format("name one, such as {}, or use `vusim compare`", runner.sources().front().name));
  }
  for (const Axis& axis : runner.settings().sweep.axes) {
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
  Expected<Runner> runner = Runner::create(arguments, arguments.values(kRunProgram));
  if (!runner) return runner.errors();
  if (std::optional<Diagnostic> error = check_single_run(*runner)) return *error;

  const TimelineReports reports = read_timeline_reports(arguments, runner->settings().sim);
  Result result = runner->run(runner->sources().front(), runner->settings().sweep.point(0));
  append(result.diagnostics, write_timeline_reports(result, reports));
  append(result.diagnostics, write_run_files(result, runner->settings()));
  append(result.diagnostics, write_run_reports(arguments, result));
  if (arguments.has(kJsonOption)) return Outcome{run_json(result).text(), result.diagnostics};
  std::string text = run_text_report(result, output_style());
  if (reports.print) text += timeline_text(result, output_style());
  return Outcome{text, result.diagnostics};
}

}  // namespace

Command run_command() {
  return {{.name = "run",
           .summary = "Run one program: its values, its hazards, and its cycles line by line",
           .details = "Cycles come from a model of the chip; they are not measurements.",
           .groups = {{"Arguments", {kRunProgram}},
                      parameter_options(),
                      seed_options(),
                      input_options(),
                      output_options(),
                      chip_options(),
                      check_options(),
                      cuda_options(),
                      sync_options(),
                      report_options({kCsvOption}),
                      timeline_options(),
                      waveform_options()},
           .examples = {"vusim run sum256/block_whole",
                        "vusim run sum.vasm -D N=512 --in x=x.npy --out z=z.npy"}},
          execute_run};
}

}  // namespace vusim
