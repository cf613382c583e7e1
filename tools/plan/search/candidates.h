// Whole plans for a request, timed but not yet proved.
#pragma once

#include <optional>
#include <vector>

#include "tools/plan/code/code.h"
#include "tools/plan/code/request.h"
#include "tools/plan/search/effort.h"

namespace vusim::plan {

struct Candidates {
  std::vector<Plan> plans;  // the fastest first, and one of each name; empty if none fits
  std::optional<Plan> vendor;
  bool vendor_too_long = false;  // it fits, but has too many instructions to time
  Effort effort = 0;             // of timing them

  // Times the plan, and keeps it unless a faster one has its name. Nothing if it cannot run.
  std::optional<Cycles> offer(Plan plan, const Chip& chip);
  // Keeps the fastest as the baseline, and as the winner too if nothing has beaten it.
  void offer_as_vendor(Plan plan, const Chip& chip);
};

// With `runners_up` at 0, these look only for the winner.
Candidates find_candidates(const PlanRequest& request, int runners_up);
Candidates ub_candidates(const PlanRequest& request, int runners_up);
Candidates gm_candidates(const PlanRequest& request, int runners_up);

// x at the start of its memory, and z.
Buffer input_buffer(const PlanRequest& request);
Buffer result_buffer(const PlanRequest& request);

}  // namespace vusim::plan
