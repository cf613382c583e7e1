// The planner's answers as JSON. docs/json.md describes the fields.
#pragma once

#include "sim/report/json.h"
#include "tools/plan/report/dispatch.h"

namespace vusim {

// `source` is the winner's text, in the language that was asked for.
Json plan_json(const PlanAnswer& answer, const std::string& source);
// Adds the table to a document.
Json dispatch_json(const std::vector<DispatchPoint>& points, Json document = Json::document(true));

}  // namespace vusim
