// Lower bounds on the cycles of a formula, from the bytes that must move and the vector work.
#pragma once

#include "tools/plan/formula/tiled_plan.h"

namespace vusim::plan {

// What any plan has to do.
struct Demand {
  double read = 0;  // bytes
  double written = 0;
  double vector_cycles = 0;  // on one core
};

// At the formula's largest sizes.
Demand demand_of(const Task& task);
// For any plan whose busiest core has this share of the work.
Cycles formula_bound(const Demand& demand, const PlanRequest& request, double share);
// Starting up and draining, which no work can hide.
Cycles fixed_cycles(const PlanRequest& request);

}  // namespace vusim::plan
