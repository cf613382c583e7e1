// Stages made of elementwise instructions, which work along either axis. This file chooses the
// sizes worth trying; the Slicer makes the instructions.
#include <algorithm>
#include <bit>

#include "sim/chip/banks.h"
#include "tools/plan/search/stages/slicer.h"

namespace vusim::plan {
namespace {

constexpr std::int64_t kMostAccumulators = 8;

std::vector<std::int64_t> distinct_between(std::vector<std::int64_t> sizes, std::int64_t low,
                                           std::int64_t high) {
  std::erase_if(sizes, [&](std::int64_t size) { return size < low || size > high; });
  std::ranges::sort(sizes);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

class ElementwiseStages {
 public:
  ElementwiseStages(std::vector<Stage>& stages, const Layout& from, const Goal& goal, Bytes scratch)
      : stages_(stages),
        from_(from),
        goal_(goal),
        scratch_(scratch),
        opcode_(elementwise_opcode(goal.op)),
        depth_(from.depth()),
        grain_(from.axis == 1 ? block_lanes(from.type) : 1),
        lanes_(repeat_lanes(goal.type)) {}

  void add_all() {
    if (from_.type != goal_.type) return add_widenings();
    if (depth_ == 1) return add_copy();
    add_folds();
    if (from_.writable) add_folds_in_place();
    add_accumulations();
    if (!from_.writable || from_.axis == 0) add_strips();
  }

 private:
  [[nodiscard]] std::vector<Tiling> tilings() const {
    if (from_.rows == 1) return {kAlongRows};
    if (from_.axis == 0 && from_.gapless() && from_.type == goal_.type) return {kAlongRows};
    return {kAlongRows, kColumnStrips, kRowGroups, kBlockColumns};
  }

  [[nodiscard]] Layout fresh(std::int64_t depth) const {
    const Layout cut = from_.with_depth(depth);
    const Layout to = Layout::compact(goal_.type, cut.axis, cut.rows, cut.columns);
    return from_.axis == 0 ? finished_if_reduced(to) : to;
  }

  // Calls `build(Slicer&)` for each tiling, and each pitch that a new target could have.
  template <class Build>
  void add_each(StageKind kind, std::int64_t depth, bool in_place, Build&& build) {
    Layout to = in_place ? from_.with_depth(depth) : fresh(depth);
    do {
      for (const Tiling tiling : tilings()) {
        // A block of f16 does not become one block of f32.
        if (tiling.across_rows && kind == StageKind::Widen) continue;
        Slicer slicer(kind, from_, to, in_place, tiling);
        build(slicer);
        slicer.finish(stages_);
      }
    } while (!in_place && spread_rows(to));
  }

  // The nearest depth, stepping by `direction`, at which a slice starts in the other half of the
  // bank groups; `start` if there is none.
  [[nodiscard]] std::int64_t conflict_free(std::int64_t start, int direction) const {
    for (int step = 0; step < kBankGroups; ++step) {
      const std::int64_t depth = start + grain_ * step * direction;
      if (depth > 0 && bank_of(from_.depth_step() * depth).group == kBlocksPerRepeat) return depth;
    }
    return start;
  }

  void add_copy() {
    if (from_.rows != 1) return;
    Slicer slicer(StageKind::Copy, from_, finished_if_reduced(from_), false, kAlongRows);
    slicer.copy(1, 0, 0);
    slicer.finish(stages_);
  }

  void add_folds() {
    const std::int64_t half = depth_ / 2 / grain_ * grain_;
    if (half > 0) add_fold(half);
    if (from_.axis == 0) {
      const std::int64_t fewer = conflict_free(half, -1);
      if (fewer < half && fewer > depth_ / 3) add_fold(fewer);
    }
    const std::int64_t paired = depth_ / (2 * lanes_) * (2 * lanes_);
    if (from_.axis == 0 || paired == 0) return;
    for (const Tiling tiling : {kAlongRows, kColumnStrips}) {
      if (tiling.down && from_.rows == 1) continue;
      Slicer slicer(StageKind::Fold, from_, fresh(depth_ - paired / 2), false, tiling);
      slicer.fold_neighbours(opcode_, paired);
      slicer.copy(depth_ - paired, paired / 2, paired);
      slicer.finish(stages_);
    }
  }

  void add_fold(std::int64_t pairs) {
    const std::int64_t kept = depth_ - pairs;
    add_each(StageKind::Fold, kept, false, [&](Slicer& slicer) {
      // For a maximum or a minimum the two parts may overlap, which saves copying what is left.
      const std::int64_t combined = goal_.op == ReduceOp::Sum ? pairs : kept;
      slicer.apply(opcode_, combined, {target_at(0), source_at(0), source_at(pairs)});
      slicer.copy(kept - combined, pairs, 2 * pairs);
    });
  }

  void add_folds_in_place() {
    const std::int64_t half = align_up(ceil_div(depth_, 2), grain_);
    const auto power = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(depth_ - 1));
    std::vector<std::int64_t> sizes{half, power, conflict_free(half, 1)};
    if (from_.axis == 1) {
      // The last two only take away a ragged end.
      sizes.insert(sizes.end(),
                   {align_up(half, lanes_), depth_ / lanes_ * lanes_, depth_ / grain_ * grain_});
    }
    for (const std::int64_t kept : distinct_between(sizes, half, depth_ - 1)) {
      add_each(StageKind::Fold, kept, true, [&](Slicer& slicer) {
        slicer.apply(opcode_, depth_ - kept, {target_at(0), source_at(kept), target_at(0)});
      });
    }
  }

  [[nodiscard]] std::vector<std::int64_t> accumulator_depths() const {
    std::vector<std::int64_t> depths{grain_};
    const std::int64_t repeat =
        from_.axis == 1 ? lanes_ : std::max<std::int64_t>(1, lanes_ / from_.pitch);
    for (std::int64_t count = 1; count <= kMostAccumulators; count *= 2) {
      depths.push_back(repeat * count);
    }
    // Where not even one repeat of each row fits, as much of it as does.
    const std::int64_t fits = scratch_ / size_of(goal_.type) / from_.rows / grain_ * grain_;
    if (from_.axis == 1 && fits < lanes_) depths.push_back(fits);
    return distinct_between(depths, 1, (depth_ - 1) / 2);
  }

  void add_accumulations() {
    for (const std::int64_t width : accumulator_depths()) {
      if (from_.writable) {
        Slicer slicer(StageKind::Accumulate, from_, from_.with_depth(width), true, kAlongRows);
        slicer.accumulate(opcode_, width);
        slicer.finish(stages_);
      }
      // Scratch is better reused in place, unless the target is z.
      if (from_.writable && !fresh(width).finished) continue;
      add_each(StageKind::Accumulate, width, false, [&](Slicer& slicer) {
        slicer.apply(opcode_, width, {target_at(0), source_at(0), source_at(width)});
        slicer.accumulate(opcode_, 2 * width);
      });
    }
  }

  [[nodiscard]] std::vector<std::int64_t> strip_depths(std::int64_t most) const {
    std::vector<std::int64_t> depths{grain_};
    for (std::int64_t depth = from_.axis == 1 ? lanes_ : 1; depth <= most; depth *= 2) {
      depths.push_back(depth);
    }
    for (const std::int64_t parts : {2, 3, 4}) {
      depths.push_back(align_up(ceil_div(depth_, parts), grain_));
    }
    return distinct_between(depths, 1, most);
  }

  void add_strips() {
    for (const std::int64_t width : strip_depths((depth_ - 1) / 2)) {
      if (from_.writable && width > 1) continue;
      add_each(StageKind::Strips, width, false, [&](Slicer& slicer) {
        slicer.apply(opcode_, width, {target_at(0), source_at(0), source_at(width)});
        slicer.add_strips(opcode_, 2 * width);
      });
    }
  }

  void add_widenings() {
    std::vector<std::int64_t> widths = strip_depths(depth_ - 1);
    widths.push_back(depth_);
    for (const std::int64_t width : widths) {
      add_each(StageKind::Widen, width, false, [&](Slicer& slicer) {
        slicer.apply(Opcode::Cast, width, {target_at(0), source_at(0)});
        slicer.add_strips(Opcode::Axpy, width);
      });
    }
    for (const std::int64_t width : accumulator_depths()) {
      add_each(StageKind::Widen, width, false, [&](Slicer& slicer) {
        slicer.apply(Opcode::Cast, width, {target_at(0), source_at(0)});
        slicer.accumulate(Opcode::Axpy, width);
      });
    }
  }

  std::vector<Stage>& stages_;
  Layout from_;
  Goal goal_;
  Bytes scratch_;
  Opcode opcode_;
  std::int64_t depth_;
  std::int64_t grain_;  // slices start at multiples of this depth
  std::int64_t lanes_;
};

}  // namespace

void add_elementwise_stages(std::vector<Stage>& stages, const Layout& from, const Goal& goal,
                            Bytes scratch) {
  ElementwiseStages(stages, from, goal, scratch).add_all();
}

}  // namespace vusim::plan
