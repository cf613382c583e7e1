// No plan is shown unproved. The proof is of its text, by the same tools that users run on it.
#pragma once

#include <optional>
#include <string>

#include "isa/asm/reference.h"
#include "tools/plan/code.h"
#include "tools/plan/request.h"

namespace vusim::plan {

struct Proof {
  Plan plan;  // with the cycles of the run, and the calls marked that pay for bank conflicts
  std::string source;
  std::optional<Agreement> rounding;  // if it ran on data
};

// Assembles the plan and checks it: no finding, and each input reaches its result as it should.
// `with_data` also runs it against its `.expect`.
Expected<Proof> prove(Plan plan, const PlanRequest& request, bool with_data);

}  // namespace vusim::plan
