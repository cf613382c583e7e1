// The planner's entry point and its answer. Reports format the answer and compute nothing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/sweep/process_pool.h"
#include "tools/plan/code/code.h"
#include "tools/plan/code/request.h"
#include "tools/plan/search/effort.h"

namespace vusim {

// A plan that has passed its proof.
struct ProvedPlan {
  plan::Plan plan;     // its `cycles` are those that a run of `source` gives
  std::string source;  // `.vasm` text
  // The largest distance from the exact result on the default data; none if the plan was not run.
  std::optional<double> error;
  // If a formula's plan is too large to run: the shape at which its schedule passed `check`.
  std::optional<Shape> checked_shape;
  bool routes_traced = false;  // or else its own trace shows that each input reaches its result
};

// One size of a range that a kernel takes at run time.
struct PlannedSize {
  Shape shape;         // of the first input
  std::string branch;  // the name of the part of the kernel that takes it
  Cycles cycles;
  bool extrapolated = false;
  Cycles lower_bound;
  Bytes scratch;
  std::optional<double> error;
  std::optional<Shape> checked_shape;  // none if it was not run on data
};

// Another plausible value of an assumed parameter, and what a rival then takes.
struct Sensitivity {
  std::string parameter;
  double assumed = 0;
  double other = 0;
  std::string rival;
  Cycles rival_cycles;
  Cycles our_cycles;
};

struct PlanAnswer {
  PlanRequest request;
  std::vector<ProvedPlan> candidates;  // the winner first
  std::optional<ProvedPlan> vendor;    // none where its rule does not apply or does not fit
  Cycles lower_bound;
  // For an f16 sum: the best plan that accumulates in the other type.
  std::optional<ProvedPlan> other_accumulation;
  std::vector<Sensitivity> sensitivities;  // the rival then wins
  std::vector<Sensitivity> shaky_gains;    // it does not, but half the gain over it is gone
  std::vector<PlannedSize> sizes;  // if the formula has a range; `lower_bound` is the largest's
  // What is left out because the budget did not cover its proof.
  bool vendor_too_long = false;
  bool other_too_long = false;
  bool runners_up_too_long = false;

  [[nodiscard]] const ProvedPlan& winner() const { return candidates.front(); }
};

inline double cycle_ratio(Cycles a, Cycles b) {
  return static_cast<double>(a.count()) / static_cast<double>(b.count());
}

enum class PlanDetail : std::uint8_t {
  Winner,     // nothing else
  Ranking,    // also runners-up and the vendor's rule
  Explained,  // also the other accumulation type and the sensitivities
};

// Leaves room for the estimates' error within the ten seconds that an answer may take.
inline constexpr plan::Effort kPlanningBudget = 6'000'000'000;

// Who checks the sizes of a range.
struct Workers {
  int jobs = 1;
  Progress progress;
};

// The winner is proved whatever the `budget`, which decides how much else the answer has.
Expected<PlanAnswer> make_plan(const PlanRequest& request,
                               PlanDetail detail = PlanDetail::Explained,
                               plan::Effort budget = kPlanningBudget, const Workers& workers = {});

}  // namespace vusim
