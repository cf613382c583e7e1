#include "tools/plan/search/stages/stage.h"

#include <fmt/core.h>

#include "sim/report/text.h"

namespace vusim::plan {
namespace {

// "4096 elements -> 512", "16 rows of 1024 -> 128", "64 rows of 100 -> 32 rows"
std::string progress_text(const Layout& from, const Layout& to) {
  if (from.axis == 0)
    return fmt::format("{} of {} -> {}", counted(from.rows, "row"), from.columns,
                       counted(to.rows, "row"));
  if (from.rows == 1) return fmt::format("{} elements -> {}", from.columns, to.depth());
  const bool transposed = to.axis == 0 && !to.finished;
  return fmt::format("{} rows of {} -> {}{}", from.rows, from.columns, to.depth(),
                     transposed ? ", stored transposed" : "");
}

StepText method_text(const Stage& stage, ReduceOp op) {
  const std::string_view combine = name_of(elementwise_opcode(op));
  const Sweep& first = stage.phases.front().sweeps.front();
  switch (stage.kind) {
    case StageKind::Block:
      return {"Block",
              std::string(name_of(first.opcode)) +
                  (first.walk(Role::Src0).block_stride > 1 ? ", eight rows a repeat" : "")};
    case StageKind::Whole:
      return {"Whole", std::string(name_of(first.opcode))};
    case StageKind::Pair:
      return {"Pair", std::string(name_of(first.opcode))};
    case StageKind::Register:
      return {"Register",
              "WholeReduceSum into the accumulator register, stored by the scalar unit"};
    case StageKind::Fold:
      return {"Fold", fmt::format("{} one part onto the other", combine)};
    case StageKind::Accumulate:
      return {"Accumulate", fmt::format("{} with a repeat stride of 0", combine)};
    case StageKind::Strips:
      return {"Strips", fmt::format("{} one strip after another", combine)};
    case StageKind::Widen:
      return {"Widen", stage.phases.size() == 1
                           ? "Cast to f32"
                           : "Cast one strip to f32 and Axpy the rest onto it"};
    case StageKind::Copy:
      break;
  }
  return {"Copy", "DataCopy moves the remaining row into place"};
}

}  // namespace

std::int64_t Stage::instructions() const {
  std::int64_t count = 0;
  for (const Phase& phase : phases) {
    for (const Sweep& sweep : phase.sweeps) count += phase.passes * sweep.instructions;
  }
  return count;
}

Layout finished_if_reduced(Layout layout) {
  if (layout.depth() > 1) return layout;
  Layout result = Layout::compact(layout.type, 0, 1, layout.results());
  result.finished = true;
  return result;
}

std::vector<Stage> stages_from(const Layout& from, const Goal& goal, Bytes scratch) {
  std::vector<Stage> stages;
  if (from.axis == 1 && from.type == goal.type) add_reduction_stages(stages, from, goal);
  if (from.rows_aligned()) add_elementwise_stages(stages, from, goal, scratch);
  if (!goal.aligned) {
    std::erase_if(stages, [](const Stage& stage) {
      return stage.to.finished && stage.kind != StageKind::Whole &&
             stage.kind != StageKind::Register;
    });
  }
  return stages;
}

StepText describe(const Stage& stage, const Layout& from, ReduceOp op) {
  StepText text = method_text(stage, op);
  if (stage.kind == StageKind::Copy) return text;  // it reduces nothing
  text.detail +=
      fmt::format("{}: {}", stage.in_place ? ", in place" : "", progress_text(from, stage.to));
  return text;
}

}  // namespace vusim::plan
