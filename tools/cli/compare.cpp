// vusim compare
#include "isa/io/files.h"
#include "sim/report/comparison_report.h"
#include "sim/report/html/pages.h"
#include "sim/report/run_json.h"
#include "sim/sweep/comparison_runs.h"
#include "tools/cli/command.h"
#include "tools/cli/study_options.h"
#include "tools/console/console.h"
#include "tools/options/timeline_reports.h"

namespace vusim {
namespace {

Diagnostics write_comparison_reports(const Arguments& arguments, const ComparisonRuns& runs) {
  Diagnostics errors;
  if (const std::optional<std::string> path = arguments.value(kCsvOption)) {
    if (std::optional<Diagnostic> error = write_file(*path, comparison_csv(runs.comparison))) {
      errors.push_back(*error);
    }
  }
  return errors;
}

std::string comparison_page(const ComparisonRuns& runs, const Study& study) {
  const SimOptions options = html::with_figure_data(study.sim);
  return html::compare_page(runs.comparison, runs.results,
                            [&](std::size_t program, const Params& params) {
                              return study.workloads[program].run(params, options);
                            });
}

std::string compared_run_json(const Result& result) {
  return run_json(result, WithLines::No).text();
}

Expected<Outcome> execute_compare(const Arguments& arguments) {
  const Expected<Study> study = read_study(arguments, arguments.values(kProgramsOption));
  if (!study) return study.errors();
  const bool json = arguments.has(kJsonOption);
  Expected<ComparisonRuns> runs =
      run_comparison(*study, json ? compared_run_json : RunWriter{}, progress_bar("Comparing"));
  if (!runs) return runs.errors();

  Comparison& comparison = runs->comparison;
  if (auto error = write_page(arguments, [&] { return comparison_page(*runs, *study); })) {
    comparison.diagnostics.push_back(*error);
  }
  append(comparison.diagnostics, write_comparison_reports(arguments, *runs));
  const auto text = [&] {
    return comparison.is_sweep() ? sweep_text(comparison, output_style())
                                 : ranking_text(comparison, runs->results, output_style());
  };
  return outcome_of(
      arguments, [&] { return comparison_json(comparison, runs->written_runs).text(); }, text,
      comparison.diagnostics);
}

}  // namespace

Command compare_command() {
  return {
      {.name = "compare",
       .summary = "Rank programs by cycles on the same data, at one shape or over a sweep",
       .details = "A wrong program is never the winner, and a program is skipped where its "
                  ".require does not hold. Cycles come from a model of the chip: a gap inside "
                  "its error is reported as too close to call.",
       .groups = {{"Arguments", {kProgramsOption}},
                  sweep_options(),
                  seed_options(),
                  input_options(),
                  timing_options(),
                  check_options(),
                  cuda_options(),
                  kernel_options(),
                  sync_options(),
                  report_options({kCsvOption, kHtmlOption})},
       .examples = {"vusim compare sum256",
                    "vusim compare a.vasm b.vasm -D N=64:4096:64 -D T=f16,f32 --csv sweep.csv"}},
      execute_compare};
}

}  // namespace vusim
