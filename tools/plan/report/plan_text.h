// The planner's answers for the terminal, and a dispatch table as CSV.
#pragma once

#include <string>
#include <vector>

#include "sim/report/table.h"
#include "tools/plan/report/dispatch.h"

namespace vusim {

std::string plan_text(const PlanAnswer& answer, const Style& style = {});
std::string dispatch_text(const std::string& title, const std::vector<DispatchPoint>& points,
                          const Style& style = {});
std::string dispatch_csv(const std::vector<DispatchPoint>& points);

// The parts that the pages show too.
Table plan_ranking(const PlanAnswer& answer);
Table dispatch_table(const std::vector<DispatchPoint>& points);
std::string dispatch_remark(const std::vector<DispatchPoint>& points);
// The sentences that follow the ranking: the proof, rounding, and what the win rests on.
std::vector<std::string> plan_remarks(const PlanAnswer& answer);

}  // namespace vusim
