// The moves of the search. A stage takes a Layout to a shallower one; a chain of stages that ends
// in z is a plan. To add a kind of stage, list it in `stages_from` and name it in `describe`.
#pragma once

#include <vector>

#include "tools/plan/code/code.h"
#include "tools/plan/code/request.h"
#include "tools/plan/search/stages/sweep.h"

namespace vusim::plan {

enum class StageKind : std::uint8_t {
  Block,
  Whole,
  Pair,
  Register,    // WholeReduceSum into the accumulator register
  Fold,        // one half onto the other
  Accumulate,  // many slices onto one, by a repeat stride of 0
  Strips,      // many slices onto one, an instruction and a barrier for each
  Widen,       // Strips from f16 onto f32
  Copy,
};

// Sweeps that do not depend on each other; a barrier comes before each pass.
struct Phase {
  std::vector<Sweep> sweeps;
  std::int64_t passes = 1;
  Bytes advance;  // of the first source, from pass to pass
};

struct Stage {
  StageKind kind = StageKind::Copy;
  Layout to;
  bool in_place = false;  // the target starts where the source does
  std::vector<Phase> phases;

  [[nodiscard]] std::int64_t instructions() const;
};

struct Goal {
  ReduceOp op = ReduceOp::Sum;
  DataType type = DataType::F32;  // of z
  bool may_use_register = true;
  bool aligned = true;  // z starts on a block boundary
};

// What a stage's output becomes: z itself once only the results are left.
Layout finished_if_reduced(Layout layout);

void add_reduction_stages(std::vector<Stage>& stages, const Layout& from, const Goal& goal);
void add_elementwise_stages(std::vector<Stage>& stages, const Layout& from, const Goal& goal,
                            Bytes scratch);
// Where `scratch` is too small for the usual accumulators, one is sized to fill it.
std::vector<Stage> stages_from(const Layout& from, const Goal& goal, Bytes scratch = kUbBytes);

StepText describe(const Stage& stage, const Layout& from, ReduceOp op);

}  // namespace vusim::plan
