// The planner's answers as offline pages.
#pragma once

#include <string>
#include <vector>

#include "tools/plan/report/dispatch.h"

namespace vusim {

// Runs the best plans and the vendor's again, for their timelines.
std::string plan_page(const PlanAnswer& answer);
std::string dispatch_page(const std::string& title, const std::vector<DispatchPoint>& points);

}  // namespace vusim
