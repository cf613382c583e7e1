#include "tools/plan/report/plan_json.h"

namespace vusim {
namespace {

Json& add_plan_figures(Json& object, const ProvedPlan& proved) {
  return object.add("name", proved.plan.name)
      .add("cycles", proved.plan.cycles)
      .add("cores", proved.plan.cores)
      .add("scratch_bytes", proved.plan.scratch())
      .add("error", proved.error ? Json(*proved.error) : Json());
}

Json candidate_json(const std::optional<ProvedPlan>& proved) {
  if (!proved) return {};
  Json object = Json::object();
  return add_plan_figures(object, *proved);
}

Json sensitivity_json(const Sensitivity& change) {
  return Json::object()
      .add("parameter", change.parameter)
      .add("assumed", change.assumed)
      .add("other", change.other)
      .add("winner", change.winner)
      .add("winner_cycles", change.winner_cycles)
      .add("plan_cycles", change.our_cycles);
}

}  // namespace

Json plan_json(const PlanAnswer& answer, const std::string& source) {
  const PlanRequest& request = answer.request;
  Json steps = Json::array();
  for (const plan::StepText& step : answer.winner().plan.steps) {
    steps.push(Json::object().add("name", step.name).add("detail", step.detail));
  }
  Json candidates = Json::array();
  for (const ProvedPlan& candidate : answer.candidates) candidates.push(candidate_json(candidate));
  Json sensitivities = Json::array();
  for (const Sensitivity& change : answer.sensitivities) {
    sensitivities.push(sensitivity_json(change));
  }
  Json document = Json::document(true)
                      .add("op", name_of(request.op))
                      .add("type", name_of(request.type))
                      .add("shape", shape_text(request.shape))
                      .add("result_type", name_of(request.result_type()))
                      .add("chip", request.chip.name());
  return add_plan_figures(document, answer.winner())
      .add("source", source)
      .add("steps", steps)
      .add("candidates", candidates)
      .add("vendor", candidate_json(answer.vendor))
      .add("lower_bound", answer.lower_bound)
      .add("other_accumulation", candidate_json(answer.other_accumulation))
      .add("sensitivities", sensitivities);
}

Json dispatch_json(const std::vector<DispatchPoint>& points) {
  Json ranges = Json::array();
  for (const DispatchRange range : dispatch_ranges(points)) {
    ranges.push(Json::object()
                    .add("from", shape_text(range.front().shape))
                    .add("to", shape_text(range.back().shape))
                    .add("name", range.front().name));
  }
  Json answers = Json::array();
  for (const DispatchPoint& point : points) answers.push(Json::from_text(point.json));
  return Json::document(true).add("dispatch", ranges).add("points", answers);
}

}  // namespace vusim
