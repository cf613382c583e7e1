// Lower bounds on cycles, from the chip's cost functions. They prune the search and stand beside
// its answer; only the SystemC model says how long a plan takes.
#pragma once

#include <array>

#include "tools/plan/search/stages/stage.h"

namespace vusim::plan {

class Bounds {
 public:
  Bounds(const Chip& chip, const Goal& goal);

  // With no bank conflict and no mask write.
  [[nodiscard]] Cycles of_stage(const Stage& stage) const;
  // For any instructions at all that reduce it: no repeat removes more elements than it has lanes.
  [[nodiscard]] Cycles of_layout(const Layout& layout) const;

 private:
  struct Cost {
    Cycles per_repeat;
    Cycles per_masked_repeat;  // with a block that has no active lane
    Cycles interval;
    Cycles latency;
  };

  [[nodiscard]] Cycles of_phase(const Phase& phase) const;

  std::array<Cost, kOpcodeCount> costs_{};
  Cycles scalar_finish_;
  Cycles copy_latency_;
  Cycles least_per_repeat_;
  Cycles least_latency_;
};

// From the first instruction of a kernel until it reaches its pipe.
Cycles issue_bound(const Chip& chip);
// For reading x once, of which the busiest core reads `per_core` elements, and a last store.
Cycles memory_bound(const PlanRequest& request, std::int64_t per_core);
// For any plan that meets the request.
Cycles request_bound(const PlanRequest& request);

}  // namespace vusim::plan
