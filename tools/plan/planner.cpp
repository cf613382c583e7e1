#include "tools/plan/planner.h"

#include "tools/plan/bounds.h"
#include "tools/plan/candidates.h"
#include "tools/plan/misfit.h"
#include "tools/plan/proof.h"
#include "tools/plan/sensitivity.h"

namespace vusim {
namespace {

constexpr int kRunnersUp = 4;
// What the proofs of the runners-up may take together, and again that of the vendor's rule, in
// elements traced. Checking an instruction takes about as long as tracing this many.
constexpr std::int64_t kProofBudget = 200'000'000;
constexpr std::int64_t kElementsPerInstruction = 150;
// Above this size only the winner runs on data.
constexpr Bytes kSmallInput{std::int64_t{8} << 20};

// Above this one none does, as it would take too much of the host's memory.
constexpr Bytes kLargestInputRun{std::int64_t{512} << 20};
// Longer plans are not timed again under other assumptions.
constexpr std::int64_t kSmallPlan = 20'000;

std::int64_t proof_effort(const plan::Plan& candidate, const PlanRequest& request) {
  return request.shape.elements() + candidate.instructions() * kElementsPerInstruction;
}

Expected<ProvedPlan> proved(plan::Plan candidate, const PlanRequest& request, bool with_data) {
  Expected<plan::Proof> proof = plan::prove(std::move(candidate), request,
                                            with_data && request.input_bytes() <= kLargestInputRun);
  if (!proof) return proof.errors();
  ProvedPlan result{std::move(proof->plan), std::move(proof->source)};
  if (proof->rounding) result.error = proof->rounding->error;
  return result;
}

void explain(PlanAnswer& answer) {
  const PlanRequest& request = answer.request;
  if (answer.candidates.size() > 1 && answer.winner().plan.instructions() <= kSmallPlan) {
    answer.sensitivities = plan::find_sensitivities(answer.candidates, request.chip);
  }
  if (request.op != ReduceOp::Sum || request.type != DataType::F16 || !answer.winner().error)
    return;
  PlanRequest other = request;
  other.accumulate_f32 = !request.accumulate_f32;
  plan::Candidates found = plan::find_candidates(other, 0);
  if (found.plans.empty()) return;
  if (Expected<ProvedPlan> best = proved(std::move(found.plans.front()), other, true)) {
    answer.other_accumulation = std::move(*best);
  }
}

}  // namespace

Expected<PlanAnswer> make_plan(const PlanRequest& request, PlanDetail detail) {
  if (std::optional<Diagnostic> error = check_request(request)) return *error;
  const int runners_up = detail == PlanDetail::Winner ? 0 : kRunnersUp;
  plan::Candidates found = plan::find_candidates(request, runners_up);
  if (found.plans.empty()) return plan::explain_misfit(request);

  PlanAnswer answer{.request = request, .lower_bound = plan::request_bound(request)};
  const bool small = request.input_bytes() <= kSmallInput;
  std::int64_t effort = 0;
  for (plan::Plan& candidate : found.plans) {
    const bool wins = answer.candidates.empty();
    if (!wins) effort += proof_effort(candidate, request);
    if (std::ssize(answer.candidates) > runners_up || effort > kProofBudget) break;
    Expected<ProvedPlan> next = proved(std::move(candidate), request, small || wins);
    if (!next) return next.errors();
    answer.candidates.push_back(std::move(*next));
  }
  answer.vendor_too_long = found.vendor_too_long ||
                           (found.vendor && proof_effort(*found.vendor, request) > kProofBudget);
  if (found.vendor && !answer.vendor_too_long) {
    Expected<ProvedPlan> vendor = proved(std::move(*found.vendor), request, small);
    if (!vendor) return vendor.errors();
    answer.vendor = std::move(*vendor);
  }
  if (detail == PlanDetail::Explained) explain(answer);
  return answer;
}

}  // namespace vusim
