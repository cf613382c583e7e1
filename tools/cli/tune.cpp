// vusim tune
#include "isa/io/files.h"
#include "sim/report/html/pages.h"
#include "sim/report/tuning_report.h"
#include "tools/cli/command.h"
#include "tools/cli/study_options.h"
#include "tools/console/console.h"
#include "tools/options/timeline_reports.h"

namespace vusim {
namespace {

constexpr Option kOverOption{
    .name = "--over",
    .value = "NAME=VALUES",
    .help = "Try these values of a .param, written as for -D; several lists form a product",
    .repeats = true,
    .required = true};

// The program is read with the tuned parameters among the swept ones, as it must declare them too.
Expected<Study> read_tuned_study(const Arguments& arguments, const Sweep& over) {
  Expected<RunSettings> settings = read_run_settings(arguments);
  if (!settings) return settings.errors();
  const Expected<Sweep> trials = product_of(settings->sweep, over);
  if (!trials) return trials.errors();
  const Sweep points = std::exchange(settings->sweep, *trials);
  Expected<Study> study = read_study(arguments, arguments.values(kProgramsOption), *settings);
  if (study) study->sweep = points;
  return study;
}

Expected<Outcome> execute_tune(const Arguments& arguments) {
  const Expected<Sweep> over = parse_sweep(arguments.values(kOverOption), kOverOption.name);
  if (!over) return over.errors();
  const Expected<Study> study = read_tuned_study(arguments, *over);
  if (!study) return study.errors();
  Expected<Tuning> tuning = tune(*study, *over, progress_bar("Tuning"));
  if (!tuning) return tuning.errors();

  const auto rerun = [&](const Params& params) {
    return study->workloads.front().run(params, html::with_figure_data(study->sim));
  };
  if (auto error = write_page(arguments, [&] { return html::tuning_page(*tuning, rerun); })) {
    tuning->diagnostics.push_back(*error);
  }
  if (const std::optional<std::string> path = arguments.value(kCsvOption)) {
    if (auto error = write_file(*path, tuning_csv(*tuning))) tuning->diagnostics.push_back(*error);
  }
  return outcome_of(
      arguments, [&] { return tuning_json(*tuning).text(); },
      [&] { return tuning_text(*tuning, output_style()); }, tuning->diagnostics);
}

}  // namespace

Command tune_command() {
  return {{.name = "tune",
           .summary = "Find the fastest right setting of a program's parameters",
           .details = "Every setting is tried at each -D point, and one that has an error or fails "
                      "a .require is dropped. The fastest must also pass `vusim check`. Cycles "
                      "come from a model of the chip: settings inside its error are named too.",
           .groups = {{"Arguments", {kProgramsOption, kOverOption}},
                      sweep_options(),
                      seed_options(),
                      input_options(),
                      timing_options(),
                      check_options(),
                      kernel_options(),
                      sync_options(),
                      report_options({kCsvOption, kHtmlOption})},
           .examples =
               {"vusim tune sum/double_buffer --over TILE=1024,4096,16384 --over BUFFERS=1:3",
                "vusim tune sum/cores_atomic --over NCORES=1:48 -D N=4096,65536 --html tune.html"}},
          execute_tune};
}

}  // namespace vusim
