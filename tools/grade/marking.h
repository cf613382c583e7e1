// Marks a class's submissions, each in a process of its own, so that none can stop the rest.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "sim/sweep/process_pool.h"
#include "tools/grade/assignment.h"

namespace vusim::grade {

// A folder stands for the `.vasm` files in and below it; anything else for itself.
std::vector<std::string> submissions_in(const std::string& path);

// `time_limit` is of processor time, for each submission.
Expected<std::vector<Mark>> mark_all(const Assignment& assignment,
                                     const std::vector<std::string>& files,
                                     std::chrono::seconds time_limit, int jobs, Progress progress);

}  // namespace vusim::grade
