// vusim accuracy
#include <fmt/core.h>

#include "isa/io/files.h"
#include "tools/accuracy/accuracy_report.h"
#include "tools/accuracy/fit.h"
#include "tools/accuracy/profiled_timings.h"
#include "tools/ascendc/workload/kernel_executor.h"
#include "tools/ascendc/workload/short_form.h"
#include "tools/cli/command.h"
#include "tools/cli/shipped.h"
#include "tools/console/console.h"
#include "tools/options/run_options.h"
#include "tools/options/timeline_reports.h"

namespace vusim {
namespace {

constexpr Option kMeasurementsOption{
    "--measurements", "FILE.csv",
    "Score your own timings: the columns id and cycles (or us), with each ID.vasm beside the file"};
constexpr Option kProfiledOption{
    .name = "--profile",
    .value = "PROGRAM=PATH",
    .help = "Score the vendor profiler's files of a program; `,NAME=VALUE` may follow",
    .repeats = true};
constexpr Option kWarmProfilesOption{"--warm", "",
                                     "Each --profile's data was in the L2 cache already"};
constexpr Option kFitOption{"--fit", "", "Fit the parameters that the timings determine"};
constexpr Option kProfileOutputOption =
    output_option("FILE.toml", "Write the fitted profile, for use with --chip", Writes::Other);

// `boards/lab.toml` gives `lab`.
std::string profile_name(const std::string& path) {
  const std::string file = path.substr(path.rfind('/') + 1);
  return file.substr(0, file.rfind('.'));
}

Expected<std::string> profiled_program_path(const std::string& name) {
  const Expected<std::vector<ProgramFile>> files = find_programs(name);
  if (!files) return files.errors();
  if (files->size() == 1 && !abi::is_kernel_file(files->front().path)) return files->front().path;
  return usage_error(fmt::format("--profile takes one .vasm program, and {} is none", name),
                     "name one; a kernel needs a program with .source and .launch");
}

Expected<Suite> read_suite(const Arguments& arguments, const Chip& chip) {
  const std::optional<std::string> table = arguments.value(kMeasurementsOption);
  const auto kernels = arguments.has(abi::kNoSourceOption) ? nullptr : abi::kernel_executor();
  const bool warm = arguments.has(kWarmProfilesOption);
  if (!arguments.has(kProfiledOption)) {
    if (warm) return usage_error("--warm is for --profile", "in a table, use the column `warm`");
    return table ? Suite::load(*table, kernels) : Suite::published();
  }
  if (table) {
    return usage_error("--measurements and --profile cannot be given together",
                       "fit to one with -o, and give that as --chip when fitting to the other");
  }
  return profiled_suite(arguments.values(kProfiledOption),
                        {chip, warm, kernels, profiled_program_path});
}

Expected<Accuracy> measure_accuracy(const Arguments& arguments) {
  const Expected<RunSettings> settings = read_run_settings(arguments);
  if (!settings) return settings.errors();
  const Chip& chip = settings->sim.chip;
  Expected<Suite> suite = read_suite(arguments, chip);
  if (!suite) return suite.errors();
  if (std::optional<Diagnostic> error = suite->restrict_to(chip)) return *error;

  Accuracy accuracy = score(*suite, chip);
  if (!arguments.has(kFitOption)) return accuracy;
  Expected<ChipFit> fit = fit_chip(*suite, chip);
  if (!fit) return fit.errors();
  accuracy.fit = std::move(*fit);
  return accuracy;
}

Expected<Outcome> execute_accuracy(const Arguments& arguments) {
  const std::optional<std::string> profile = arguments.value(kProfileOutputOption);
  if (profile && !arguments.has(kFitOption)) {
    return usage_error("-o writes a fitted profile, and there is no fit", "add --fit");
  }
  if (profile && profile->ends_with(".csv")) {
    return usage_error("-o writes a TOML profile, which must not replace a table",
                       "name another file, such as my.toml");
  }
  const Expected<Accuracy> accuracy = measure_accuracy(arguments);
  if (!accuracy) return accuracy.errors();
  if (profile) {
    const std::string text = format_profile(accuracy->fit->chip, profile_name(*profile));
    if (std::optional<Diagnostic> error = write_file(*profile, text)) return *error;
  }

  if (auto error = write_page(arguments, [&] { return accuracy_page(*accuracy); })) return *error;

  if (arguments.has(kJsonOption)) {
    Json document = Json::document(true);
    add_accuracy_json(document, *accuracy);
    return Outcome{document.text(), {}};
  }
  std::string text = accuracy_text(*accuracy, output_style());
  if (profile) text += "\n" + wrap(fmt::format("Wrote {}; use it with --chip.", *profile));
  return Outcome{std::move(text), {}};
}

}  // namespace

Command accuracy_command() {
  return {
      {.name = "accuracy",
       .summary = "Show the model's error on published timings, or score and fit your own",
       .details =
           "Without --measurements or --profile it uses the published timings, which are built in.",
       .groups = {{"Timings",
                   {kMeasurementsOption, kProfiledOption, kWarmProfilesOption, kFitOption,
                    kProfileOutputOption, abi::kNoSourceOption}},
                  chip_options(),
                  report_options({kHtmlOption})},
       .examples = {"vusim accuracy", "vusim accuracy --measurements board.csv --fit -o my.toml",
                    "vusim accuracy --profile relu.vasm=prof,N=4096 --fit -o my.toml"}},
      execute_accuracy};
}

}  // namespace vusim
