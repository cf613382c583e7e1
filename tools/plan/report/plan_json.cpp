#include "tools/plan/report/plan_json.h"

namespace vusim {
namespace {

Json& add_plan_figures(Json& object, const ProvedPlan& proved) {
  return object.add("name", proved.plan.name)
      .add("cycles", proved.plan.cycles)
      .add("cores", proved.plan.cores)
      .add("scratch_bytes", proved.plan.scratch())
      .add("error", proved.error ? Json(*proved.error) : Json())
      .add("extrapolated", proved.plan.extrapolated);
}

Json candidate_json(const std::optional<ProvedPlan>& proved) {
  if (!proved) return {};
  Json object = Json::object();
  return add_plan_figures(object, *proved);
}

// `role` is what the fields call the rival.
Json sensitivities_json(const std::vector<Sensitivity>& changes, const std::string& role) {
  Json list = Json::array();
  for (const Sensitivity& change : changes) {
    list.push(Json::object()
                  .add("parameter", change.parameter)
                  .add("assumed", change.assumed)
                  .add("other", change.other)
                  .add(role, change.rival)
                  .add(role + "_cycles", change.rival_cycles)
                  .add("plan_cycles", change.our_cycles));
  }
  return list;
}

void add_formula(Json& document, const PlanAnswer& answer) {
  const FormulaRequest& formula = answer.request.formula.value();
  Json tensors = Json::array();
  for (const FormulaTensor& tensor : formula.tensors) {
    Json shape = Json::array();
    for (const std::int64_t size : formula.largest_shape(tensor).dimensions()) shape.push(size);
    tensors.push(Json::object()
                     .add("name", tensor.name)
                     .add("type", name_of(tensor.type))
                     .add("shape", shape));
  }
  const std::optional<Shape>& checked = answer.winner().checked_shape;
  document.add("formula", formula.equation())
      .add("tensors", tensors)
      .add("checked_shape", checked ? Json(shape_text(*checked)) : Json());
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
  Json document = Json::document(true)
                      .add("op", request.formula ? "formula" : name_of(request.op))
                      .add("type", name_of(request.type))
                      .add("shape", shape_text(request.shape))
                      .add("result_type", name_of(request.result_type()))
                      .add("chip", request.chip.name());
  if (request.formula) add_formula(document, answer);
  return add_plan_figures(document, answer.winner())
      .add("source", source)
      .add("steps", steps)
      .add("candidates", candidates)
      .add("vendor", candidate_json(answer.vendor))
      .add("lower_bound", answer.lower_bound)
      .add("other_accumulation", candidate_json(answer.other_accumulation))
      .add("sensitivities", sensitivities_json(answer.sensitivities, "winner"))
      .add("shaky_gains", sensitivities_json(answer.shaky_gains, "rival"));
}

Json dispatch_json(const std::vector<DispatchPoint>& points, Json document) {
  Json ranges = Json::array();
  for (const DispatchRange range : dispatch_ranges(points)) {
    ranges.push(Json::object()
                    .add("from", shape_text(range.front().shape))
                    .add("to", shape_text(range.back().shape))
                    .add("name", range.front().name));
  }
  Json answers = Json::array();
  for (const DispatchPoint& point : points) answers.push(Json::from_text(point.json));
  return document.add("dispatch", ranges).add("points", answers);
}

}  // namespace vusim
