// The command line of `vusim plan`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/options/run_options.h"
#include "tools/plan/code/emit.h"

namespace vusim {

struct PlanJob {
  PlanRequest request;  // without its shape
  std::vector<Shape> shapes;
  bool table = false;                      // SHAPE was a range or a list
  std::optional<plan::Language> language;  // if code is wanted
  plan::Api api = plan::Api::Old;
  std::string output;
  int jobs = 1;

  [[nodiscard]] PlanRequest request_for(std::size_t index) const {
    PlanRequest one = request;
    one.shape = shapes[index];
    return one;
  }
};

Usage plan_usage();
Expected<PlanJob> read_plan_job(const Arguments& arguments);

}  // namespace vusim
