// vusim grade
#include <fmt/core.h>

#include <filesystem>

#include "isa/io/files.h"
#include "tools/cli/command.h"
#include "tools/cli/shipped.h"
#include "tools/console/console.h"
#include "tools/grade/gradebook.h"
#include "tools/grade/marking.h"
#include "tools/learn/course.h"
#include "tools/options/run_options.h"

namespace vusim {
namespace {

constexpr Option kExerciseOption{
    .name = "EXERCISE",
    .help = "The teacher's copy of the program, or a lesson's, such as lessons/2-masks/exercise",
    .required = true};
constexpr Option kSubmissionsOption{
    .name = "SUBMISSION",
    .help = "A .vasm file, or a folder with such files in or below it",
    .repeats = true,
    .required = true};
constexpr Option kMaxSecondsOption{"--max-seconds", "N",
                                   "The limit on processor time for one submission (default: 60)"};
constexpr std::int64_t kDefaultGradingSeconds = 60;
constexpr std::int64_t kMostGradingSeconds = 1'000'000;

// Empty unless the file is one of a shipped lesson.
std::string lesson_of(const std::filesystem::path& program) {
  std::error_code missing;
  const std::filesystem::path folder = program.parent_path();
  const bool is_shipped = std::filesystem::equivalent(
      folder.parent_path(), std::filesystem::path(shipped_folder()) / "lessons", missing);
  return is_shipped && program.stem() == "exercise" ? folder.filename().string() : "";
}

Expected<ProgramFile> find_exercise(const std::string& argument) {
  const Expected<std::vector<ProgramFile>> files = find_programs(argument);
  if (!files) return files.errors();
  for (const ProgramFile& file : *files) {
    if (files->size() == 1 || !lesson_of(file.path).empty()) return file;
  }
  return usage_error(fmt::format("{} holds several programs", argument),
                     "name the exercise first, and then the submissions");
}

// A lesson's exercise has its lesson's shapes and budget, unless the options give others.
Diagnostics add_lessons_terms(const std::string& lesson, const Arguments& arguments,
                              RunSettings& settings) {
  std::vector<std::string> shapes = arguments.values(kDefineSweepOption);
  if (shapes.empty()) shapes = learn::graded_shapes(lesson);
  const Expected<Sweep> sweep = parse_sweep(shapes);
  if (!sweep) return sweep.errors();
  settings.sweep = *sweep;
  if (settings.sim.max_cycles) return {};
  const Expected<learn::Exercise> exercise = learn::make_exercise(lesson, shapes, shipped_folder());
  if (!exercise) return exercise.errors();
  settings.sim.max_cycles = exercise->budget;
  return {};
}

// A name that is no path may be a shipped program's, such as that of a lesson's solution.
grade::Submissions find_submissions(const Arguments& arguments) {
  grade::Submissions submissions;
  for (const std::string& argument : arguments.values(kSubmissionsOption)) {
    const Expected<std::vector<ProgramFile>> found = find_programs(argument);
    const bool is_one_program = found && found->front().name == argument;
    submissions.add(is_one_program ? found->front().path : argument);
  }
  return submissions;
}

Expected<grade::Assignment> read_assignment(const Arguments& arguments, const std::string& path,
                                            RunSettings settings) {
  if (const std::string lesson = lesson_of(path); !lesson.empty()) {
    Diagnostics errors = add_lessons_terms(lesson, arguments, settings);
    if (!errors.empty()) return errors;
  }
  Expected<InputFiles> inputs = InputFiles::load(settings.inputs);
  if (!inputs) return inputs.errors();
  settings.sim.input_files = std::make_shared<InputFiles>(std::move(*inputs));
  return grade::Assignment::load(path, settings.sweep, std::move(settings.sim));
}

Expected<Outcome> execute_grade(const Arguments& arguments) {
  const Expected<RunSettings> settings = read_run_settings(arguments);
  if (!settings) return settings.errors();
  const Expected<std::int64_t> seconds =
      arguments.integer(kMaxSecondsOption, kDefaultGradingSeconds, 1, kMostGradingSeconds);
  if (!seconds) return seconds.errors();
  const Expected<ProgramFile> exercise = find_exercise(arguments.values(kExerciseOption).front());
  if (!exercise) return exercise.errors();
  const Expected<grade::Assignment> assignment =
      read_assignment(arguments, exercise->path, *settings);
  if (!assignment) return assignment.errors();

  const grade::Submissions submissions = find_submissions(arguments);
  Expected<std::vector<grade::Mark>> marks =
      grade::mark_all(*assignment, submissions.files, std::chrono::seconds(*seconds),
                      settings->jobs, progress_bar("Grading"));
  if (!marks) return marks.errors();
  grade::Gradebook book = grade::make_gradebook(exercise->name, *assignment, std::move(*marks));
  append(book.diagnostics, submissions.warnings());
  if (const std::optional<std::string> path = arguments.value(kCsvOption)) {
    if (auto error = write_file(*path, gradebook_csv(book))) book.diagnostics.push_back(*error);
  }
  return Outcome{arguments.has(kJsonOption) ? gradebook_json(book).text()
                                            : gradebook_text(book, output_style()),
                 book.diagnostics};
}

}  // namespace

Command grade_command() {
  return {{.name = "grade",
           .summary = "Mark students' programs against the teacher's copy of an exercise",
           .details = "The exercise's inputs, outputs and expectations decide, and a submission's "
                      "own waivers do not count. -D gives the shapes and --max-cycles the budget, "
                      "as for `vusim check`; a lesson's exercise has its own. No C++ is run.",
           .groups = {{"Arguments", {kExerciseOption, kSubmissionsOption}},
                      sweep_options(),
                      seed_options(),
                      input_options(),
                      timing_options(),
                      check_options(),
                      {check_options().title, {kMaxSecondsOption}},
                      report_options({kCsvOption})},
           .examples = {"vusim grade lessons/2-masks/exercise handed-in --csv grades.csv",
                        "vusim grade sum.vasm handed-in -D N=1:512 --max-cycles 200 --seed 4711"}},
          execute_grade};
}

}  // namespace vusim
