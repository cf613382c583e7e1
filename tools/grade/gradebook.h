// Marks as a table, as CSV and as JSON.
#pragma once

#include <string>
#include <vector>

#include "sim/report/json.h"
#include "sim/report/text.h"
#include "tools/grade/assignment.h"

namespace vusim::grade {

struct Gradebook {
  std::string exercise;
  std::size_t shapes = 0;
  std::optional<Cycles> budget;
  std::vector<Mark> marks;
  Diagnostics diagnostics;  // they decide the exit status
};

// With one error if any submission fails.
Gradebook make_gradebook(std::string exercise, const Assignment& assignment,
                         std::vector<Mark> marks);

std::string gradebook_text(const Gradebook& book, const Style& style);
std::string gradebook_csv(const Gradebook& book);
Json gradebook_json(const Gradebook& book);

}  // namespace vusim::grade
