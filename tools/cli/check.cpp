// vusim check
#include <fmt/core.h>

#include <algorithm>

#include "isa/io/files.h"
#include "sim/report/check_report.h"
#include "tools/cli/check_runs.h"
#include "tools/cli/command.h"
#include "tools/cli/shipped.h"
#include "tools/options/console.h"

namespace vusim {
namespace {

constexpr Option kCheckedPrograms{
    .name = "PROGRAM",
    .help = "A .vasm file, a folder of them, or a name that `vusim programs` lists",
    .repeats = true,
    .required = true};
constexpr Option kFixOption{"--fix", "", "Add the missing barriers and flags; needs -o"};
constexpr Option kFixedFileOption{"--output", "FILE", "Where --fix writes the program", "-o"};

CheckDepth report_depth(const Arguments& arguments) {
  return arguments.has(kJsonOption) ? CheckDepth::ValidateWithJson : CheckDepth::Validate;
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

Expected<SweepCheck> check_program_text(Runner& runner, const std::string& path,
                                        std::string_view bytes, CheckDepth depth) {
  const Expected<std::string> text = decode_text(path, bytes);
  if (!text) return text.errors();
  const Expected<Source> source = parse_text(path, *text);
  if (!source) return source.errors();
  return check_sweep(runner, {*source}, depth);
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

Expected<Outcome> execute_fix(const Arguments& arguments, Runner& runner) {
  if (runner.sources().size() != 1) {
    return usage_error(fmt::format("--fix takes one program, not {}", runner.sources().size()),
                       "fix them one at a time");
  }
  const Expected<std::vector<ProgramFile>> files =
      find_programs(*arguments.value(kCheckedPrograms));
  if (!files) return files.errors();
  const std::string& path = files->front().path;
  const Expected<std::string> original = read_text_to_fix(path);
  if (!original) return original.errors();

  const FixedProgram fixed = fix_program(*original, path, [&](std::string_view text) {
    const Expected<SweepCheck> check = check_program_text(runner, path, text, CheckDepth::Run);
    return check ? check->diagnostics : check.errors();
  });
  if (exit_status(fixed.remaining) == ExitStatus::BadInput) return fixed.remaining;

  // It is checked under its new name, from where its includes must be found too.
  const std::string output = *arguments.value(kFixedFileOption);
  Expected<SweepCheck> check =
      check_program_text(runner, output, fixed.text, report_depth(arguments));
  if (!check) return check.errors();
  if (std::optional<Diagnostic> error = write_file(output, fixed.text)) return *error;
  explain_unfixed(check->diagnostics, fixed.remaining);
  if (arguments.has(kJsonOption)) {
    return Outcome{check_json(*check).add("fix", fix_json(output, fixed)).text(),
                   check->diagnostics};
  }
  return Outcome{
      fix_text(output, fixed, *check, output_style()) + check_text(*check, output_style()),
      check->diagnostics};
}

Expected<Outcome> execute_check(const Arguments& arguments) {
  if (arguments.has(kFixOption) != arguments.has(kFixedFileOption)) {
    return usage_error(
        arguments.has(kFixOption) ? "--fix needs a file to write" : "-o is only for --fix",
        "write it as in `vusim check sum.vasm --fix -o fixed.vasm`");
  }
  Expected<Runner> runner = Runner::create(arguments, arguments.values(kCheckedPrograms));
  if (!runner) return runner.errors();
  if (arguments.has(kFixOption)) return execute_fix(arguments, *runner);

  const Expected<SweepCheck> check =
      check_sweep(*runner, runner->sources(), report_depth(arguments));
  if (!check) return check.errors();
  return Outcome{
      arguments.has(kJsonOption) ? check_json(*check).text() : check_text(*check, output_style()),
      check->diagnostics};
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
       .groups = {{"Arguments", {kCheckedPrograms}},
                  sweep_options(),
                  seed_options(),
                  input_options(),
                  chip_options(),
                  check_options(),
                  cuda_options(),
                  sync_options(),
                  {"Repair", {kFixOption, kFixedFileOption}},
                  report_options()},
       .examples = {"vusim check sum.vasm -D N=1:4096 -D T=f16,f32 --max-cycles 400",
                    "vusim check sum.vasm --fix -o fixed.vasm"}},
      execute_check};
}

}  // namespace vusim
