// vusim check
#include <fmt/core.h>

#include <algorithm>

#include "isa/io/files.h"
#include "sim/report/check_report.h"
#include "sim/report/run_json.h"
#include "sim/sweep/check_runs.h"
#include "tools/cli/command.h"
#include "tools/cli/shipped.h"
#include "tools/cli/study_options.h"
#include "tools/console/console.h"

namespace vusim {
namespace {

constexpr Option kFixOption{"--fix", "", "Add the missing barriers and flags; needs -o"};
constexpr Option kFixedFileOption{.name = "--output",
                                  .value = "FILE",
                                  .help = "Where --fix writes the program",
                                  .alias = "-o",
                                  .writes = Writes::Code,
                                  .may_replace = kProgramsOption.name};

RunWriter run_writer(const Arguments& arguments) {
  if (!arguments.has(kJsonOption)) return {};
  return [](const Result& result) { return run_json(result).text(); };
}

// The file's own bytes where lines can be put between them, so that nothing else changes.
Expected<std::string> read_text_to_fix(const std::string& path) {
  const Expected<std::string> bytes = read_file(path, kMaxTextFileBytes);
  if (!bytes) return bytes.errors();
  const Expected<std::string> text = decode_text(path, *bytes);
  if (!text) return text.errors();
  const bool same_lines = bytes->find('\0') == std::string::npos &&
                          std::ranges::count(*bytes, '\n') == std::ranges::count(*text, '\n');
  return same_lines ? *bytes : *text;
}

Expected<SweepCheck> check_program_text(Study study, const std::string& path,
                                        std::string_view bytes, CheckDepth depth,
                                        const RunWriter& write_run = {}) {
  const Expected<std::string> text = decode_text(path, bytes);
  if (!text) return text.errors();
  const Expected<Source> source = parse_text(path, *text);
  if (!source) return source.errors();
  study.workloads = {workload_of(*source)};
  return check_sweep(study, depth, write_run, progress_bar("Checking"));
}

// Passes on why a hazard was left as it is.
void explain_unfixed(Diagnostics& diagnostics, const Diagnostics& remaining) {
  for (Diagnostic& diagnostic : diagnostics) {
    const auto same = std::ranges::find_if(remaining, [&](const Diagnostic& left) {
      return left.code == diagnostic.code && left.place.line == diagnostic.place.line;
    });
    if (same == remaining.end()) continue;
    for (const std::string& note : same->notes) {
      if (note.starts_with("not fixed")) diagnostic.notes.push_back(note);
    }
  }
}

Expected<Outcome> execute_fix(const Arguments& arguments, const Study& study) {
  if (study.workloads.size() != 1) {
    return usage_error(fmt::format("--fix takes one program, not {}", study.workloads.size()),
                       "fix them one at a time");
  }
  const Expected<std::vector<ProgramFile>> files = find_programs(*arguments.value(kProgramsOption));
  if (!files) return files.errors();
  const std::string& path = files->front().path;
  if (const Expected<Source> source = parse_file(path); !source || source->kernel_line) {
    return usage_error(fmt::format("--fix edits instructions, and {} has none", path),
                       "add what `vusim check --no-auto-sync` reports to the kernel by hand");
  }
  const Expected<std::string> original = read_text_to_fix(path);
  if (!original) return original.errors();

  const FixedProgram fixed = fix_program(*original, path, [&](std::string_view text) {
    const Expected<SweepCheck> check = check_program_text(study, path, text, CheckDepth::Run);
    return check ? check->diagnostics : check.errors();
  });
  if (exit_status(fixed.remaining) == ExitStatus::BadInput) return fixed.remaining;

  // It is checked under its new name, from where its includes must be found too.
  const std::string output = *arguments.value(kFixedFileOption);
  Expected<SweepCheck> check =
      check_program_text(study, output, fixed.text, CheckDepth::Validate, run_writer(arguments));
  if (!check) return check.errors();
  if (std::optional<Diagnostic> error = write_file(output, fixed.text)) return *error;
  explain_unfixed(check->diagnostics, fixed.remaining);
  return outcome_of(
      arguments, [&] { return check_json(*check).add("fix", fix_json(output, fixed)).text(); },
      [&] {
        return fix_text(output, fixed, *check, output_style()) + check_text(*check, output_style());
      },
      check->diagnostics);
}

Expected<Outcome> execute_check(const Arguments& arguments) {
  if (arguments.has(kFixOption) != arguments.has(kFixedFileOption)) {
    return usage_error(
        arguments.has(kFixOption) ? "--fix needs a file to write" : "-o is only for --fix",
        "write it as in `vusim check sum.vasm --fix -o fixed.vasm`");
  }
  const Expected<Study> study = read_study(arguments, arguments.values(kProgramsOption));
  if (!study) return study.errors();
  if (arguments.has(kFixOption)) return execute_fix(arguments, *study);

  const Expected<SweepCheck> check =
      check_sweep(*study, CheckDepth::Validate, run_writer(arguments), progress_bar("Checking"));
  if (!check) return check.errors();
  return outcome_of(
      arguments, [&] { return check_json(*check).text(); },
      [&] { return check_text(*check, output_style()); }, check->diagnostics);
}

}  // namespace

Command check_command() {
  return {
      {.name = "check",
       .summary = "Validate programs at every shape of a sweep, and name the smallest that fails",
       .details = "Besides all that `vusim run` finds, it traces which inputs reach each output "
                  "and runs on data made to expose faults, so an element that is lost or "
                  "counted twice is found even where rounding hides it. Shapes that a "
                  ".require refuses are skipped and counted.",
       .groups = {{"Arguments", {kProgramsOption}},
                  sweep_options(),
                  seed_options(),
                  input_options(),
                  timing_options(),
                  check_options(),
                  cuda_options(),
                  kernel_options(),
                  sync_options(),
                  {"Repair", {kFixOption, kFixedFileOption}},
                  report_options()},
       .examples = {"vusim check sum.vasm -D N=1:4096 -D T=f16,f32 --max-cycles 400",
                    "vusim check sum.vasm --fix -o fixed.vasm"}},
      execute_check};
}

}  // namespace vusim
