// A lesson's exercise: a program that is right but slow, and a budget of cycles to bring it under.
#pragma once

#include <string>
#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "isa/numbers/units.h"
#include "sim/report/html/html.h"

namespace vusim::learn {

enum class Solutions : std::uint8_t { Given, Withheld };

struct Exercise {
  std::string starter_path;  // relative to the course's folder
  std::string starter;
  std::string solution_path;
  std::string solution;
  std::vector<std::string> definitions;  // the shapes that are graded, as for -D
  Cycles starter_cycles;                 // at the slowest of those shapes
  Cycles solution_cycles;
  Cycles budget;

  // The command line that grades a file.
  [[nodiscard]] std::vector<std::string> grading(const std::string& path) const;
};

// From `lessons/LESSON/exercise` and `solution` among the shipped programs. The budget is a little
// above what the solution takes.
Expected<Exercise> make_exercise(const std::string& lesson,
                                 const std::vector<std::string>& definitions,
                                 const std::string& programs_folder);

Html exercise_section(const Exercise& exercise, const Html& task, const Html& hint,
                      Solutions solutions);

}  // namespace vusim::learn
