// One kernel for a range of sizes: a branch for each part of the range that wants its own schedule.
#pragma once

#include <vector>

#include "tools/plan/search/schedules/schedule_search.h"

namespace vusim::plan {

struct Branch {
  Task task;  // with the branch's part of each range
  ScheduledPlan best;

  [[nodiscard]] bool takes(const Variables& sizes) const;
};

// From the smallest sizes to the largest; none if some size does not fit.
std::vector<Branch> search_branches(const PlanRequest& request, std::int64_t instructions);
Plan join_branches(const std::vector<Branch>& branches, const PlanRequest& request);

}  // namespace vusim::plan
