#include "tools/learn/exercise.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/sweep/sweep.h"
#include "tools/explain/examples.h"
#include "tools/learn/listing.h"

namespace vusim::learn {
namespace {

// Room for a reader's answer that has the idea, but not every detail, of ours.
constexpr std::int64_t kAllowancePercent = 25;
constexpr std::int64_t kBudgetStep = 10;

Cycles slowest_run(std::string_view source, const Sweep& sweep) {
  Cycles slowest;
  for (std::size_t index = 0; index < sweep.size(); ++index) {
    const Result result = explain::run_source("", source, {.check = false}, sweep.point(index));
    slowest = std::max(slowest, result.timing.cycles);
  }
  return slowest;
}

}  // namespace

std::vector<std::string> Exercise::grading(const std::string& path) const {
  std::vector<std::string> words{"vusim", "check", path};
  for (const std::string& definition : definitions) words.insert(words.end(), {"-D", definition});
  words.insert(words.end(), {"--max-cycles", std::to_string(budget.count())});
  return words;
}

Expected<Exercise> make_exercise(const std::string& lesson,
                                 const std::vector<std::string>& definitions,
                                 const std::string& programs_folder) {
  const std::string folder = "lessons/" + lesson;
  const Expected<std::string> starter =
      explain::shipped_text(programs_folder, folder + "/exercise");
  if (!starter) return starter.errors();
  const Expected<std::string> solution =
      explain::shipped_text(programs_folder, folder + "/solution");
  if (!solution) return solution.errors();
  const Expected<Sweep> sweep = parse_sweep(definitions);
  if (!sweep) return sweep.errors();

  Exercise exercise{.starter_path = fmt::format("exercises/{}.vasm", lesson),
                    .solution_path = fmt::format("solutions/{}.vasm", lesson),
                    .solution = *solution,
                    .definitions = definitions,
                    .starter_cycles = slowest_run(*starter, *sweep),
                    .solution_cycles = slowest_run(*solution, *sweep)};
  const Cycles allowed = exercise.solution_cycles * (100 + kAllowancePercent) / 100;
  exercise.budget = Cycles{align_up(allowed.count(), kBudgetStep)};
  exercise.starter = fmt::format("; Make this pass, from the course's folder:\n;   {}\n;\n{}",
                                 join(exercise.grading(exercise.starter_path), " "), *starter);
  return exercise;
}

Html exercise_section(const Exercise& exercise, const Html& task, const Html& hint,
                      Solutions solutions) {
  const char* where = exercise.definitions.empty() ? "" : " at its slowest shape";
  Html goal = html::code(exercise.starter_path);
  goal += fmt::format(" is right, but takes {} cycles{}. Edit it until it takes ",
                      grouped(exercise.starter_cycles), where);
  goal += html::strong(fmt::format("{} or fewer", grouped(exercise.budget)));
  goal += ", without changing what it must compute. This grades it, from the course's folder:";
  const Html solution = html::paragraph(html::code(exercise.solution_path) +
                                        fmt::format(" takes {} cycles{}.",
                                                    grouped(exercise.solution_cycles), where)) +
                        editable_listing(exercise.solution_path, exercise.solution, {});
  const Html starter = editable_listing(exercise.starter_path, exercise.starter, {},
                                        {{"data-shapes", join(exercise.definitions, " ")},
                                         {"data-budget", std::to_string(exercise.budget.count())}});
  return html::heading("Exercise") + task + html::paragraph(goal) +
         html::code_block(join(exercise.grading(exercise.starter_path), " ")) +
         html::folded("The program to start from", starter) + html::folded("A hint", hint) +
         (solutions == Solutions::Given ? html::folded("A solution", solution) : Html());
}

}  // namespace vusim::learn
