#include "tools/plan/search/schedules/branches.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/report/text.h"
#include "tools/plan/formula/scratch.h"
#include "tools/plan/search/schedules/bank_layout.h"

namespace vusim::plan {
namespace {

constexpr std::size_t kMostPieces = 8;         // of the only range
constexpr std::size_t kMostPiecesOfTwo = 4;    // of each
constexpr std::int64_t kToleratedPercent = 5;  // what a branch fewer may cost

// Within a piece the sizes differ by a factor of two, or as much more as it takes.
std::vector<AxisSize> pieces_of(const AxisSize& range, std::size_t most) {
  for (std::int64_t factor = 2;; factor *= 2) {
    std::vector<AxisSize> pieces;
    for (auto end = range.values.end(); end != range.values.begin();) {
      const auto begin = std::upper_bound(range.values.begin(), end, *(end - 1) / factor);
      pieces.insert(pieces.begin(), {{begin, end}, range.name});
      end = begin;
    }
    if (pieces.size() <= most) return pieces;
  }
}

AxisSize& size_called(FormulaRequest& formula, const std::string& name) {
  return *std::ranges::find(formula.sizes, name, &AxisSize::name);
}

PlanRequest restricted(const PlanRequest& request, const AxisSize& piece) {
  FormulaRequest formula = request.formula.value();
  size_called(formula, piece.name) = piece;
  return with_formula(request, std::move(formula));
}

// The larger branch for the sizes of both, if it is nearly as good at the smaller one's largest.
std::optional<Branch> widened(const Branch& larger, const Branch& smaller,
                              std::int64_t instructions) {
  AxisSize both = smaller.task.formula().run_time_sizes().back();
  std::ranges::copy(larger.task.formula().run_time_sizes().back().values,
                    std::back_inserter(both.values));
  Task task(restricted(larger.task.request, both));
  std::optional<Plan> plan = tiled_plan(task, larger.best.schedule);
  if (!plan) return std::nullopt;
  spread_over_banks(*plan, task);
  const Cycles own = smaller.best.plan.cycles;
  if (!measure(*plan, task.request, smaller.task.formula().largest(), instructions / 16) ||
      plan->cycles > own + own * kToleratedPercent / 100) {
    return std::nullopt;
  }
  return Branch{std::move(task), {larger.best.schedule, std::move(*plan)}};
}

// Along the innermost range. Empty if a piece does not fit.
std::vector<Branch> branches_along(const PlanRequest& request, const std::vector<AxisSize>& pieces,
                                   std::int64_t instructions) {
  std::vector<Branch> branches;
  for (auto piece = pieces.rbegin(); piece != pieces.rend(); ++piece) {
    Task task(restricted(request, *piece));
    std::vector<ScheduledPlan> found = search_schedules(task, instructions);
    if (found.empty()) return {};
    Branch next{std::move(task), std::move(found.front())};
    std::optional<Branch> joined =
        branches.empty() ? std::nullopt : widened(branches.front(), next, instructions);
    if (joined) branches.erase(branches.begin());
    branches.insert(branches.begin(), joined ? std::move(*joined) : std::move(next));
  }
  return branches;
}

Expr condition_of(const FormulaRequest& piece) {
  Expr condition = 1;
  for (const AxisSize& size : piece.run_time_sizes()) {
    condition = both(condition,
                     both(at_most(size.least(), size.expr()), at_most(size.expr(), size.most())));
  }
  return condition;
}

// Gives the branch's buffers their places among those of the whole.
void adopt_buffers(Plan& whole, Plan& branch, const FormulaRequest& formula, int number) {
  std::vector<BufferId> places;
  for (Buffer buffer : branch.buffers) {
    const bool own = buffer.kind == BufferKind::Scratch && buffer.space == Space::Ub;
    if (own) buffer.name = formula.own_name(fmt::format("{}_{}", buffer.name, number));
    auto known = std::ranges::find(whole.buffers, buffer.name, &Buffer::name);
    if (known == whole.buffers.end()) known = whole.buffers.insert(known, buffer);
    places.push_back(static_cast<BufferId>(known - whole.buffers.begin()));
  }
  for (Call* call : calls_of(branch.body)) {
    for (Operand& operand : call->op.operands) {
      if (operand.buffer != BufferId::Raw)
        operand.buffer = places[static_cast<std::size_t>(operand.buffer)];
    }
  }
}

}  // namespace

bool Branch::takes(const Variables& sizes) const {
  return condition_of(task.formula()).evaluate(sizes) != 0;
}

std::vector<Branch> search_branches(const PlanRequest& request, std::int64_t instructions) {
  const std::vector<AxisSize> ranges = request.formula->run_time_sizes();
  // In the UB the tensors lie where the largest sizes put them, and there is one core.
  const std::size_t most = request.from == Space::Ub ? 1
                           : ranges.size() == 1      ? kMostPieces
                                                     : kMostPiecesOfTwo;
  // A piece also takes the sizes that the range's step skips, up to the next piece.
  const auto cut = [&](const AxisSize& range) {
    std::vector<AxisSize> pieces = pieces_of(range, most);
    for (std::size_t index = 1; index < pieces.size(); ++index) {
      std::vector<std::int64_t>& values = pieces[index].values;
      values.insert(values.begin(), pieces[index - 1].most() + 1);
    }
    return pieces;
  };
  const std::vector<AxisSize> inner = cut(ranges.back());
  const std::vector<AxisSize> outer =
      ranges.size() == 1 ? std::vector{ranges.back()} : cut(ranges.front());
  std::vector<Branch> branches;
  for (const AxisSize& piece : outer) {
    const auto searches = static_cast<std::int64_t>(inner.size() * outer.size());
    std::vector<Branch> more = branches_along(restricted(request, piece), inner,
                                              std::min(instructions, 2 * instructions / searches));
    if (more.empty()) return {};
    std::ranges::move(more, std::back_inserter(branches));
  }
  return branches;
}

Plan join_branches(const std::vector<Branch>& branches, const PlanRequest& request) {
  const FormulaRequest& formula = request.formula.value();
  Plan whole{.branches = true};
  Scratch shared(request);
  std::int64_t workspace = 0;
  for (const Branch& branch : branches) {
    whole.cores = std::max(whole.cores, branch.best.plan.cores);
    for (const Buffer& buffer : branch.best.plan.buffers) {
      if (buffer.kind == BufferKind::Scratch && buffer.space == Space::Gm)
        workspace = std::max(workspace, buffer.shape.columns);
    }
  }
  if (workspace > 0) shared.add("workspace", DataType::F32, workspace, Space::Gm);
  whole.buffers = shared.buffers();
  for (const Branch& branch : branches) {
    Plan plan = tiled_plan(branch.task, branch.best.schedule, whole.cores).value();
    plan.buffers = branch.best.plan.buffers;
    const int number = static_cast<int>(whole.body.size()) + 1;
    adopt_buffers(whole, plan, formula, number);
    const Expr condition = condition_of(branch.task.formula());
    std::vector<std::string> details;
    for (const StepText& step : plan.steps) {
      if (step.name == "Split" || step.name == "Tiles") details.push_back(step.detail);
    }
    whole.steps.push_back({"Branch", fmt::format("{}: {}; {}", condition.text(Language::Vasm),
                                                 plan.name, join(details, "; tiles of "))});
    plan.body.insert(plan.body.begin(), comment(plan.name + "."));
    add_if(whole.body, condition, std::move(plan.body));
  }
  whole.name = fmt::format("One kernel with {} {}", branches.size(),
                           branches.size() == 1 ? "branch" : "branches");
  bind_operands(whole);
  return whole;
}

}  // namespace vusim::plan
