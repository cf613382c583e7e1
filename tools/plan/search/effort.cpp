#include "tools/plan/search/effort.h"

#include <algorithm>

namespace vusim::plan {
namespace {

// Fitted to the `planning` benchmark on a busy host. Short rows cost far more than their elements.
struct Rates {
  Effort per_instruction;
  Effort per_f32;
  Effort per_f16;
  Effort per_row_and_stage;  // along the rows
  Effort per_row;            // down the columns
  Effort per_column;
};

constexpr Effort kTimingPerInstruction = 1000;
constexpr Rates kTracing{2500, 3, 4, 400, 150, 40};
constexpr Rates kRunning{500, 18, 25, 400, 60, 300};
constexpr std::int64_t kStepsBeforeStages = 2;  // Split and Load

Effort effort_at(const Rates& rates, const Plan& plan, const PlanRequest& request) {
  const Shape& shape = request.shape;
  // A widened element is both.
  const Effort per_element = (request.type == DataType::F16 ? rates.per_f16 : 0) +
                             (request.result_type() == DataType::F32 ? rates.per_f32 : 0);
  const Effort effort =
      rates.per_instruction * plan.instructions() + per_element * shape.elements();
  if (request.axis == 0)
    return effort + rates.per_row * shape.rows + rates.per_column * shape.columns;
  const std::int64_t stages =
      std::max<std::int64_t>(1, std::ssize(plan.steps) - kStepsBeforeStages);
  return effort + rates.per_row_and_stage * shape.rows * stages;
}

}  // namespace

Effort timing_effort(const Plan& plan) { return kTimingPerInstruction * plan.instructions(); }

Effort proof_effort(const Plan& plan, const PlanRequest& request, Evidence evidence) {
  const int runs = evidence == Evidence::Audit ? 2 : evidence == Evidence::Run ? 1 : 0;
  return effort_at(kTracing, plan, request) + runs * effort_at(kRunning, plan, request);
}

}  // namespace vusim::plan
