// No plan is shown unproved. The proof is of its text, by the same tools that users run on it.
#pragma once

#include <optional>
#include <string>

#include "sim/run/result.h"
#include "tools/plan/code/code.h"
#include "tools/plan/code/request.h"

namespace vusim::plan {

// Each includes those before it.
enum class Evidence : std::uint8_t {
  Trace,  // no finding, and each input reaches its result as it should
  Run,    // it meets its `.expect` on random data
  Audit,  // and on the other data that `vusim check` tries
};

struct Proof {
  Plan plan;  // with the cycles of the run, and the calls marked that draw a finding on cost
  std::string source;
  std::optional<Agreement> rounding;  // if it ran on data
};

// A finding that the plan accepts, at one of its calls in the order in which they are written.
struct Waiver {
  std::int64_t call = 0;
  Code code = Code::BankConflict;
};

struct Verdict {
  Diagnostics errors;  // any other finding, warnings too
  std::vector<Waiver> waivers;
};

// The search has already weighed what these report.
bool is_about_cost(Code code);
Verdict judge(const Result& result, const std::vector<int>& call_lines, bool (*is_waived)(Code));
void add_waivers(Plan& plan, const std::vector<Waiver>& waivers);

// Assembles the plan and checks it.
Expected<Proof> prove(Plan plan, const PlanRequest& request, Evidence evidence);

}  // namespace vusim::plan
