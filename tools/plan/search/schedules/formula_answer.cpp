#include "tools/plan/search/schedules/formula_answer.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/report/text.h"
#include "sim/run/packet.h"
#include "tools/plan/code/emit.h"
#include "tools/plan/formula/scratch.h"
#include "tools/plan/search/schedules/bare_reduction.h"
#include "tools/plan/search/schedules/branches.h"
#include "tools/plan/search/schedules/formula_bound.h"
#include "tools/plan/search/schedules/formula_proof.h"
#include "tools/plan/search/sensitivity.h"

namespace vusim {

VUSIM_PACK_BYTES(Shape)

namespace plan {

VUSIM_PACK_FIELDS(Waiver, call, code)
VUSIM_PACK_FIELDS(SizeProof, errors, waivers, cycles, extrapolated, error, checked_shape)

namespace {

// Together these keep an answer for one shape within ten seconds.
constexpr std::int64_t kSearchInstructions = 1'000'000;
constexpr Allowance kWinnersAllowance{1 << 19, 250'000, 700'000};
constexpr Allowance kRivalsAllowance{1 << 16, 0, 0};
constexpr std::int64_t kLongestRetimed = 8'000;
// The sizes of a range share this many of the winner's allowance, but each gets a least part.
constexpr std::int64_t kAllowancesOfRange = 64;
constexpr std::int64_t kLeastPart = 16;
constexpr std::size_t kMostShown = 5;
constexpr std::size_t kMostSizes = 50'000;

Diagnostic no_fit(const PlanRequest& request) {
  const Bytes tensors = Scratch(request).buffers().back().bytes.end;
  if (request.from == Space::Ub && !request.scratch) {
    return diagnose(
        Code::Limit, Place{},
        fmt::format("the tensors take {} of the Unified Buffer's {} bytes, which leaves "
                    "no room for the plan's scratch",
                    grouped(tensors.count()), grouped(kUbBytes.count())),
        "add --from gm");
  }
  return diagnose(
      Code::Limit, Place{}, "not even the smallest tile of this formula fits in the scratch",
      request.scratch ? "raise --scratch, or leave it out" : "plan its terms in two formulas");
}

// A failed proof is a fault of the planner's, unless the formula cannot be met on its data.
Diagnostics explained(Diagnostics errors) {
  errors.front().notes.emplace_back("in the planner's own proof, so no plan is given");
  if (errors.front().code == Code::Mismatch) {
    errors.front().fix =
        "if the output's type cannot hold the result, add --accumulate f32; if the formula needs "
        "other data, give the inputs a range, as in 'x=f32[64,256]=random(0.5,2)'";
    errors.front().place = {};
  }
  return errors;
}

Cycles bound_for(const Task& task) {
  return formula_bound(demand_of(task), task.request, 1.0 / task.request.cores);
}

Expected<PlanAnswer> answer_one_shape(const PlanRequest& request, PlanDetail detail) {
  const Task task(request);
  std::vector<ScheduledPlan> found = search_schedules(task, kSearchInstructions);
  PlanAnswer answer{.request = request, .lower_bound = bound_for(task)};
  for (ScheduledPlan& next : found) {
    const bool wins = answer.candidates.empty();
    // Where the winner's cycles are more than an estimate, a rival's estimate says too little.
    answer.runners_up_too_long |= !wins && next.plan.extrapolated;
    if (!wins && (detail == PlanDetail::Winner || next.plan.extrapolated)) continue;
    const SizeProof proof = prove_at(next.plan, request, task, next.schedule, {},
                                     wins ? kWinnersAllowance : kRivalsAllowance);
    if (!proof.errors.empty()) return explained(proof.errors);
    if (!wins && (!proof.checked_shape || proof.cycles < answer.winner().plan.cycles)) continue;
    add_waivers(next.plan, proof.waivers);
    next.plan.cycles = std::max(proof.cycles, proof.extrapolated ? answer.lower_bound : Cycles{0});
    next.plan.extrapolated = proof.extrapolated;
    std::string source = emit_vasm(next.plan, request);
    answer.candidates.push_back(
        {std::move(next.plan), std::move(source), proof.error, proof.checked_shape});
  }
  if (std::optional<PlanAnswer> staged = answer_by_stages(task, detail)) {
    std::ranges::move(staged->candidates, std::back_inserter(answer.candidates));
    std::ranges::stable_sort(answer.candidates, {},
                             [](const ProvedPlan& next) { return next.plan.cycles; });
    answer.candidates.resize(std::min(answer.candidates.size(), kMostShown));
    answer.vendor = std::move(staged->vendor);
    answer.lower_bound = std::min(answer.lower_bound, staged->lower_bound);
  }
  if (answer.candidates.empty()) return no_fit(request);
  std::int64_t instructions = 0;
  for (const ProvedPlan& candidate : answer.candidates)
    instructions += candidate.plan.instructions();
  if (detail == PlanDetail::Explained && instructions <= kLongestRetimed) {
    add_sensitivities(answer);
  }
  return answer;
}

// The last size varies fastest.
Variables sizes_at(const std::vector<AxisSize>& ranges, std::size_t index) {
  Variables sizes;
  for (auto range = ranges.rbegin(); range != ranges.rend(); ++range) {
    sizes.emplace_back(range->name, range->values[index % range->values.size()]);
    index /= range->values.size();
  }
  return sizes;
}

Allowance allowance_for_one_of(std::size_t sizes) {
  const auto part = [&](std::int64_t whole) {
    return std::clamp(whole * kAllowancesOfRange / static_cast<std::int64_t>(sizes),
                      whole / kLeastPart, whole);
  };
  return {part(kWinnersAllowance.checked_elements),
          part(kWinnersAllowance.analysed_instructions) / 4,
          part(kWinnersAllowance.timed_instructions) / 4};
}

Expected<PlanAnswer> answer_range(const PlanRequest& request, const Workers& workers) {
  const std::vector<AxisSize> ranges = request.formula->run_time_sizes();
  std::size_t count = 1;
  for (const AxisSize& range : ranges) count *= range.values.size();
  if (count > kMostSizes) {
    return diagnose(Code::Limit, Place{},
                    fmt::format("the ranges have more than {} sizes", kMostSizes),
                    "use a larger step: the kernel also takes the sizes that it skips");
  }
  const std::vector<Branch> branches = search_branches(request, kSearchInstructions);
  if (branches.empty()) return no_fit(request);
  Plan whole = join_branches(branches, request);
  const auto branch_at = [&](std::size_t index) {
    return std::ranges::find_if(
        branches, [&](const Branch& next) { return next.takes(sizes_at(ranges, index)); });
  };
  const auto fixed_at = [&](std::size_t index) {
    return with_formula(request, at_sizes(request.formula.value(), sizes_at(ranges, index)));
  };
  PlanAnswer answer{.request = request};
  Diagnostics errors;
  std::vector<Waiver> waivers;
  const auto name = [&](std::size_t index) { return shape_text(fixed_at(index).shape); };
  const auto work = [&](std::size_t index) {
    const Branch& branch = *branch_at(index);
    return pack(prove_at(whole, request, branch.task, branch.best.schedule, sizes_at(ranges, index),
                         allowance_for_one_of(count)));
  };
  const auto collect = [&](std::size_t index, std::string_view bytes) {
    auto proof = unpack<SizeProof>(bytes);
    errors = std::move(proof.errors);
    for (Diagnostic& error : errors) error.notes.push_back("at the shape " + name(index));
    std::ranges::copy(proof.waivers, std::back_inserter(waivers));
    const Task fixed(fixed_at(index));
    const auto branch = branch_at(index);
    answer.sizes.push_back(
        {fixed.request.shape,
         fmt::format("Branch {}: {}", branch - branches.begin() + 1, branch->best.plan.name),
         proof.cycles, proof.extrapolated, bound_for(fixed), branch->best.plan.scratch(),
         proof.error, proof.checked_shape});
    return errors.empty();
  };
  if (auto error = run_in_pool({count, work, collect, name, workers.progress}, workers.jobs))
    return *error;
  if (!errors.empty()) return explained(errors);
  add_waivers(whole, waivers);
  const PlannedSize& largest = answer.sizes.back();
  whole.cycles = largest.cycles;
  whole.extrapolated = largest.extrapolated;
  answer.lower_bound = largest.lower_bound;
  std::string source = emit_vasm(whole, request);
  answer.candidates.push_back(
      {std::move(whole), std::move(source), largest.error, largest.checked_shape});
  return answer;
}

}  // namespace

Expected<PlanAnswer> formula_answer(const PlanRequest& request, PlanDetail detail,
                                    const Workers& workers) {
  if (request.from == Space::Ub && Scratch(request).buffers().back().bytes.end > kUbBytes)
    return no_fit(request);
  return request.formula->run_time_sizes().empty() ? answer_one_shape(request, detail)
                                                   : answer_range(request, workers);
}

}  // namespace plan
}  // namespace vusim
