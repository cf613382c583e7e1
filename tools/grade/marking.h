// Marks a class's submissions, each in a process of its own, so that none can stop the rest.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "sim/sweep/process_pool.h"
#include "tools/grade/assignment.h"

namespace vusim::grade {

struct Submissions {
  std::vector<std::string> files;
  std::vector<std::string> passed_over;

  // A folder stands for the `.vasm` files in and below it; anything else for itself.
  void add(const std::string& path);
  // Of whatever could leave a student without a row, or with one that is hard to find.
  [[nodiscard]] Diagnostics warnings() const;
};

// `time_limit` is of processor time, for each submission.
Expected<std::vector<Mark>> mark_all(const Assignment& assignment,
                                     const std::vector<std::string>& files,
                                     std::chrono::seconds time_limit, int jobs, Progress progress);

}  // namespace vusim::grade
