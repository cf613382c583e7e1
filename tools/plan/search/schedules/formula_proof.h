// The proof of a formula's plan at one size: `vusim check` on its text or, where that would take
// too long, on the text of the same schedule for fewer groups and chunks.
#pragma once

#include "tools/plan/search/proof.h"
#include "tools/plan/search/schedules/schedule_search.h"

namespace vusim::plan {

// How much a proof may cost the host.
struct Allowance {
  std::int64_t checked_elements = 0;       // run on data
  std::int64_t analysed_instructions = 0;  // checked for hazards
  std::int64_t timed_instructions = 0;
};

struct SizeProof {
  Diagnostics errors;
  std::vector<Waiver> waivers;
  Cycles cycles;
  bool extrapolated = false;
  std::optional<double> error;         // if it ran at its own shape
  std::optional<Shape> checked_shape;  // of the first input, where it ran on data
};

// `whole` is the plan of `request`, and `task` and `schedule` are those of its branch for `sizes`.
SizeProof prove_at(const Plan& whole, const PlanRequest& request, const Task& task,
                   const Schedule& schedule, const Variables& sizes, const Allowance& allowance);

// The formula with its run-time sizes fixed.
FormulaRequest at_sizes(FormulaRequest formula, const Variables& sizes);

}  // namespace vusim::plan
