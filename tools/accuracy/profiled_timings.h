// Timings that come from the vendor's profiler, with no table.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tools/accuracy/suite.h"

namespace vusim {

struct ProfiledBoard {
  Chip chip = default_chip();  // the board must have its clock
  bool warm = false;           // every profile is, and not only one of repeated launches
  std::shared_ptr<const Executor> kernels;
  std::function<Expected<std::string>(const std::string& program)> path_of;
};

// Each request is `PROGRAM=PATH[,NAME=VALUE...]`, and gives a timing for the total and for each
// pipe that is busy enough to tell.
Expected<Suite> profiled_suite(const std::vector<std::string>& requests,
                               const ProfiledBoard& board);

}  // namespace vusim
