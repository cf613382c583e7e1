// Candidates become traces without values, and the SystemC model judges them.
#pragma once

#include <memory>
#include <optional>

#include "isa/trace/trace_builder.h"
#include "sim/timing/timing.h"
#include "tools/plan/code/code.h"

namespace vusim::plan {

class Timer {
 public:
  // `sizes` are those that the plan takes at run time.
  explicit Timer(int cores = 1, Variables sizes = {});

  // Every core runs the statements, after those of earlier calls.
  void issue(const Statements& statements);
  // Nothing if the hardware could not run what was issued. Call it once.
  std::optional<Timing> finish(const Chip& chip);
  // Instead of `finish`: whether the checker finds every dependence on V ordered.
  bool finish_ordered();
  // Or this, for the operations themselves.
  Trace finish_trace() { return builder_.finish(); }
  [[nodiscard]] std::int64_t instructions() const { return instructions_; }

 private:
  void run(CoreIndex core, const Statements& statements, Variables& variables);

  CoreIndex cores_;
  Variables sizes_;
  TraceBuilder builder_;
  std::int64_t instructions_ = 0;
};

std::optional<Timing> time_plan(const Plan& plan, const Chip& chip, const Variables& sizes = {});

}  // namespace vusim::plan
