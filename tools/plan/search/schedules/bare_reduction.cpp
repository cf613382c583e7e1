#include "tools/plan/search/schedules/bare_reduction.h"

#include <algorithm>

#include "tools/plan/code/emit.h"
#include "tools/plan/formula/scratch.h"

namespace vusim::plan {
namespace {

// Beyond this its proof would take the answer's whole time.
constexpr std::int64_t kMostStagedElements = std::int64_t{1} << 26;
constexpr Effort kStagesBudget = kPlanningBudget / 6;

std::optional<PlanRequest> bare_request(const Task& task) {
  const FormulaRequest& formula = task.formula();
  const FormulaOp op = formula.steps.back().op;
  const bool bare = op == FormulaOp::Sum || op == FormulaOp::Max || op == FormulaOp::Min;
  if (!bare || formula.steps.size() != 2 || task.graph.levels() != 1 ||
      !task.frame.batches.empty() || formula.elements() > kMostStagedElements) {
    return std::nullopt;
  }
  PlanRequest request = task.request;
  request.formula.reset();
  request.op = op == FormulaOp::Sum   ? ReduceOp::Sum
               : op == FormulaOp::Max ? ReduceOp::Max
                                      : ReduceOp::Min;
  request.accumulate_f32 = true;
  request.shape = {task.frame.rows.most, task.frame.columns.most, task.frame.rows.most > 1};
  request.axis = task.frame.along_rows ? 1 : 0;
  request.pitch.reset();
  if (request.shape.matrix) request.pitch = task.frame.rows.strides.front().evaluate();
  return request.result_type() == formula.output().type ? std::optional(request) : std::nullopt;
}

// The vendor's ReduceSum, which implies calls, needs a TPipe; a formula's kernel has none.
bool suits_formula(const Statements& statements, const FormulaRequest& formula) {
  return std::ranges::all_of(statements, [&](const Statement& next) {
    return !next.call.implied && formula.find(next.variable) == nullptr &&
           suits_formula(next.body, formula);
  });
}

bool rename(ProvedPlan& proved, const PlanRequest& request) {
  const FormulaRequest& formula = request.formula.value();
  if (!suits_formula(proved.plan.body, formula)) return false;
  const Scratch tensors(request);
  for (std::size_t index = 0; index < proved.plan.buffers.size(); ++index) {
    Buffer& buffer = proved.plan.buffers[index];
    if (index >= formula.tensors.size()) {
      buffer.name = formula.own_name(buffer.name);
      continue;
    }
    const ByteRange bytes = buffer.bytes;
    buffer = tensors.buffers()[index];
    buffer.bytes = bytes;
  }
  proved.source = emit_vasm(proved.plan, request);
  proved.routes_traced = true;
  if (proved.error) proved.checked_shape = request.shape;
  return true;
}

}  // namespace

std::optional<PlanAnswer> answer_by_stages(const Task& task, PlanDetail detail) {
  const std::optional<PlanRequest> bare = bare_request(task);
  if (!bare) return std::nullopt;
  Expected<PlanAnswer> answer =
      make_plan(*bare, std::min(detail, PlanDetail::Ranking), kStagesBudget);
  if (!answer) return std::nullopt;
  std::erase_if(answer->candidates, [&](const ProvedPlan& next) {
    return !suits_formula(next.plan.body, task.formula());
  });
  for (ProvedPlan& next : answer->candidates) rename(next, task.request);
  if (answer->vendor && !rename(*answer->vendor, task.request)) answer->vendor.reset();
  return std::move(*answer);
}

}  // namespace vusim::plan
