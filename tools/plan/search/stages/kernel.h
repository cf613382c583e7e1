// A reduction within the Unified Buffer: stages that have been given their addresses and masks,
// and how they become statements.
#pragma once

#include <string>
#include <vector>

#include "tools/plan/code/arena.h"
#include "tools/plan/code/mask_tracker.h"
#include "tools/plan/search/stages/stage.h"

namespace vusim::plan {

struct Problem {
  Layout input;
  Bytes source;
  Bytes result;
  Goal goal;
  Arena arena;
};

struct Step {
  Stage stage;
  Layout from;
  Bytes source;
  Bytes target;
  MaskMode masks = MaskMode::Normal;  // the mode to use where both would do
};

// Elements by which a loop around the kernel moves its input and its result.
struct Shifts {
  Expr source;
  Expr target;
};

struct Kernel {
  std::vector<Step> steps;
  Arena arena;  // with the kernel's scratch taken
  ReduceOp op = ReduceOp::Sum;

  // "Fold x2 + Block + Whole"
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::vector<StepText> texts() const;
  // With a comment on each stage. It leaves the masks as its last instruction needs them.
  void lower(Statements& out, MaskTracker& masks, const Shifts& shifts = {}) const;
};

// `first` says that nothing before the step has to be waited for.
void lower_step(Statements& out, MaskTracker& masks, const Step& step, bool first,
                const Shifts& shifts = {});
// Whether counter mode would take fewer instructions than normal mode.
bool gains_from_counter(const Stage& stage);

}  // namespace vusim::plan
