#include "tools/plan/search/planner.h"

#include "tools/plan/search/bounds.h"
#include "tools/plan/search/candidates.h"
#include "tools/plan/search/effort.h"
#include "tools/plan/search/misfit.h"
#include "tools/plan/search/proof.h"
#include "tools/plan/search/schedules/formula_answer.h"
#include "tools/plan/search/sensitivity.h"

namespace vusim {
namespace {

constexpr int kRunnersUp = 4;
// Above this size only the winner of each accumulation type runs on data, and only once.
constexpr Bytes kSmallInput{std::int64_t{8} << 20};
// Above this one none does, as it would take too much of the host's memory.
constexpr Bytes kLargestInputRun{std::int64_t{512} << 20};
// Longer plans are not timed again under other assumptions.
constexpr std::int64_t kSmallPlan = 20'000;
// About how often that times each of them.
constexpr std::int64_t kRetimings = 30;

// The search and the winner's tracing are done whatever they cost. The rest of the answer comes in
// the order of its worth, each part if the budget still covers it.
class Answerer {
 public:
  Answerer(const PlanRequest& request, plan::Candidates found, plan::Effort budget)
      : answer_{.request = request, .lower_bound = plan::request_bound(request)},
        found_(std::move(found)),
        left_(budget - found_.effort) {}

  Expected<PlanAnswer> answer(PlanDetail detail) {
    add_candidate(found_.plans.front(), kLargestInputRun);
    if (!errors_.empty()) return errors_;
    if (detail == PlanDetail::Explained) add_other_accumulation();
    add_vendor();
    if (detail != PlanDetail::Winner) add_runners_up();
    if (!errors_.empty()) return errors_;
    if (detail == PlanDetail::Explained) add_sensitivities();
    return std::move(answer_);
  }

 private:
  [[nodiscard]] const PlanRequest& request() const { return answer_.request; }

  [[nodiscard]] bool affords(const plan::Plan& candidate, const PlanRequest& asked,
                             plan::Evidence evidence = plan::Evidence::Trace) const {
    return plan::proof_effort(candidate, asked, evidence) <= left_;
  }

  // The strongest that suits the input's size and fits the budget.
  [[nodiscard]] plan::Evidence evidence_for(const plan::Plan& candidate, const PlanRequest& asked,
                                            Bytes largest_run) const {
    if (asked.input_bytes() > largest_run || !affords(candidate, asked, plan::Evidence::Run)) {
      return plan::Evidence::Trace;
    }
    const bool audits =
        asked.input_bytes() <= kSmallInput && affords(candidate, asked, plan::Evidence::Audit);
    return audits ? plan::Evidence::Audit : plan::Evidence::Run;
  }

  std::optional<ProvedPlan> proved(plan::Plan candidate, const PlanRequest& asked,
                                   Bytes largest_run) {
    const plan::Evidence evidence = evidence_for(candidate, asked, largest_run);
    left_ -= plan::proof_effort(candidate, asked, evidence);
    Expected<plan::Proof> proof = plan::prove(std::move(candidate), asked, evidence);
    if (!proof) {
      if (errors_.empty()) errors_ = proof.errors();
      return std::nullopt;
    }
    ProvedPlan result{std::move(proof->plan), std::move(proof->source)};
    if (proof->rounding) result.error = proof->rounding->error;
    return result;
  }

  void add_candidate(plan::Plan& candidate, Bytes largest_run) {
    if (std::optional<ProvedPlan> next = proved(std::move(candidate), request(), largest_run)) {
      answer_.candidates.push_back(std::move(*next));
    }
  }

  void add_vendor() {
    answer_.vendor_too_long =
        found_.vendor_too_long || (found_.vendor && !affords(*found_.vendor, request()));
    if (!found_.vendor || answer_.vendor_too_long) return;
    answer_.vendor = proved(std::move(*found_.vendor), request(), kSmallInput);
  }

  void add_runners_up() {
    for (plan::Plan& candidate : std::span(found_.plans).subspan(1)) {
      if (std::ssize(answer_.candidates) > kRunnersUp) return;
      answer_.runners_up_too_long = !affords(candidate, request());
      if (answer_.runners_up_too_long) return;
      add_candidate(candidate, kSmallInput);
    }
  }

  void add_other_accumulation() {
    if (request().op != ReduceOp::Sum || request().type != DataType::F16) return;
    PlanRequest other = request();
    other.accumulate_f32 = !other.accumulate_f32;
    // Until the other search has run, this one and its winner stand for it.
    const plan::Effort guess =
        found_.effort + plan::proof_effort(answer_.winner().plan, other, plan::Evidence::Trace);
    answer_.other_too_long = guess > left_;
    if (answer_.other_too_long) return;
    plan::Candidates found = plan::find_candidates(other, 0);
    left_ -= found.effort;
    if (found.plans.empty()) return;
    answer_.other_too_long = !affords(found.plans.front(), other);
    if (answer_.other_too_long) return;
    // An error says little without the winner's beside it.
    answer_.other_accumulation = proved(std::move(found.plans.front()), other,
                                        answer_.winner().error ? kLargestInputRun : Bytes{0});
  }

  void add_sensitivities() {
    if (answer_.winner().plan.instructions() > kSmallPlan) return;
    for (const ProvedPlan& candidate : answer_.candidates) {
      left_ -= kRetimings * plan::timing_effort(candidate.plan);
    }
    if (answer_.vendor) left_ -= kRetimings * plan::timing_effort(answer_.vendor->plan);
    if (left_ >= 0) plan::add_sensitivities(answer_);
  }

  PlanAnswer answer_;
  plan::Candidates found_;
  plan::Effort left_;
  Diagnostics errors_;  // of the first proof that failed
};

}  // namespace

Expected<PlanAnswer> make_plan(const PlanRequest& request, PlanDetail detail, plan::Effort budget,
                               const Workers& workers) {
  if (std::optional<Diagnostic> error = check_request(request)) return *error;
  if (request.formula) return plan::formula_answer(request, detail, workers);
  plan::Candidates found =
      plan::find_candidates(request, detail == PlanDetail::Winner ? 0 : kRunnersUp);
  if (found.plans.empty()) return plan::explain_misfit(request);
  return Answerer(request, std::move(found), budget).answer(detail);
}

}  // namespace vusim
