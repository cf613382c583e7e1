#include "tools/plan/search/vendor_rule.h"

#include "tools/plan/search/bounds.h"

namespace vusim::plan {
namespace {

enum class LongRows : std::uint8_t { RepeatWhole, Fold };

bool is_long(const Layout& data) {
  return data.columns > repeat_lanes(data.type) * repeat_lanes(data.type);
}

StageKind next_kind(const Layout& input, const Layout& data, LongRows method) {
  const std::int64_t lanes = repeat_lanes(data.type);
  if (data.columns <= lanes) return StageKind::Whole;
  if (input.columns <= lanes * block_lanes(data.type)) return StageKind::Block;
  return method == LongRows::Fold ? StageKind::Fold : StageKind::Whole;
}

// Of the stages of one kind that keep rows as rows: the one that leaves least, then the quickest.
std::optional<Stage> plainest(const Layout& data, StageKind kind, const Goal& goal,
                              const Bounds& bounds) {
  std::optional<Stage> best;
  const auto rank = [&](const Stage& stage) {
    return std::tuple(align_up(stage.to.depth(), block_lanes(data.type)), !stage.in_place,
                      bounds.of_stage(stage));
  };
  for (Stage& stage : stages_from(data, goal)) {
    const bool rows_kept = stage.to.finished || (stage.to.axis == 1 && stage.to.rows_aligned());
    if (stage.kind != kind || !rows_kept) continue;
    if (!best || rank(stage) < rank(*best)) best = std::move(stage);
  }
  return best;
}

std::optional<Kernel> follow_rule(const Problem& problem, const Bounds& bounds, LongRows method) {
  Kernel kernel{{}, problem.arena, problem.goal.op};
  Bytes address = problem.source;
  for (Layout data = problem.input; !data.finished; data = kernel.steps.back().stage.to) {
    std::optional<Stage> stage =
        plainest(data, next_kind(problem.input, data, method), problem.goal, bounds);
    if (!stage) return std::nullopt;
    Bytes target = stage->to.finished ? problem.result : address;
    if (!stage->to.finished && !stage->in_place) {
      const Bytes live = address == problem.source ? Bytes{0} : data.bytes();
      const std::vector<Bytes> places =
          kernel.arena.places(stage->to.bytes(), {address, address + live});
      if (places.empty()) return std::nullopt;
      target = places.front();
      kernel.arena.take({target, target + stage->to.bytes()});
    }
    kernel.steps.push_back({std::move(*stage), data, address, target, MaskMode::Counter});
    address = target;
  }
  return kernel;
}

}  // namespace

std::vector<Kernel> vendor_kernels(const Problem& problem, const Chip& chip) {
  std::vector<Kernel> kernels;
  if (problem.input.axis != 1 || problem.input.type != problem.goal.type) return kernels;
  const Bounds bounds(chip, problem.goal);
  for (const LongRows method : {LongRows::RepeatWhole, LongRows::Fold}) {
    if (method == LongRows::Fold && !is_long(problem.input)) continue;
    if (std::optional<Kernel> kernel = follow_rule(problem, bounds, method)) {
      kernels.push_back(std::move(*kernel));
    }
  }
  return kernels;
}

}  // namespace vusim::plan
