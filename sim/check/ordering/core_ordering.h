// The ordering within one core: hazards between and inside its pipes, and the use of its flags.
#pragma once

#include <array>
#include <bitset>
#include <vector>

#include "isa/diagnostics/findings.h"
#include "sim/check/ordering/access_history.h"
#include "sim/check/ordering/barrier_use.h"
#include "sim/check/ordering/hazard_log.h"
#include "sim/check/statements.h"

namespace vusim::checking {

class CoreOrdering {
 public:
  // What all cores share.
  struct Context {
    const Trace& trace;
    const Statements& statements;
    HazardLog& hazards;
    BarrierUse& barriers;
    Findings& findings;
  };

  CoreOrdering(const Context& context, CoreIndex core) : context_(context), core_(core) {}

  // Operations come in `Trace::order`.
  void access(const Step& step);
  void synchronise(std::uint32_t index, const Op& op);
  void finish();

  // What is complete before the step, which is its pipe's next, starts.
  [[nodiscard]] Clock before(const Step& step) const {
    return clocks_.before(step.pipe(), stamp_of(step.ref().index));
  }

 private:
  void barrier(Stamp stamp, const Op& op);
  void note_work(Pipe pipe);
  void report_set_twice(OpRef ref, Stamp previous);

  const Context& context_;
  CoreIndex core_;
  // The clocks know only the barriers that are needed anyway. The others are in `on_trial_`.
  PipeClocks clocks_;
  PassedBarriers on_trial_;
  std::array<std::vector<SiteId>, kPipeCount + 1> awaiting_work_;  // barrier lines, by pipe
  AccessHistory history_;
  std::bitset<kFlagCount> set_twice_;
  std::vector<SiteId> candidates_;  // scratch
};

}  // namespace vusim::checking
