#include "tools/plan/search/stages/slicer.h"

#include <algorithm>

namespace vusim::plan {

Slicer::Slicer(StageKind kind, const Layout& from, const Layout& to, bool in_place, Tiling tiling)
    : from_(from), tiling_(tiling), stage_{kind, to, in_place, {Phase{}}} {}

void Slicer::next_phase(std::int64_t passes, std::int64_t depth) {
  if (stage_.phases.back().sweeps.empty()) stage_.phases.pop_back();
  stage_.phases.push_back({{}, passes, from_.depth_step() * depth});
}

Grid Slicer::grid(Slice slice, Tiling tiling) const {
  const Layout& data = layout(slice.side);
  return grid_of(slice.side, data, data.depth_step() * slice.depth, tiling, stage_.to.type);
}

bool Slicer::flat(std::int64_t depth) const {
  return from_.axis == 0 && depth > 1 && from_.gapless() && from_.pitch == stage_.to.pitch;
}

void Slicer::add(Opcode opcode, Tiling tiling, std::int64_t rows, std::int64_t columns,
                 std::span<const Grid> grids) {
  encodable_ =
      encodable_ && cover(stage_.phases.back().sweeps, opcode, tiling, rows, columns, grids);
}

void Slicer::apply(Opcode opcode, std::int64_t depth, std::initializer_list<Slice> slices) {
  const Layout area = from_.with_depth(depth);
  const bool one_run = flat(depth) || area.rows == 1;
  const Tiling tiling = one_run ? kAlongRows : tiling_;
  std::array<Grid, 3> grids;
  std::ranges::transform(slices, grids.begin(), [&](Slice slice) { return grid(slice, tiling); });
  add(opcode, tiling, one_run ? 1 : area.rows, flat(depth) ? depth * from_.pitch : area.columns,
      std::span(grids).first(slices.size()));
}

void Slicer::copy(std::int64_t depth, std::int64_t to, std::int64_t from) {
  if (depth == 0) return;
  const Layout area = from_.with_depth(depth);
  copy_rows(stage_.phases.back().sweeps, area.rows, area.columns, stage_.to,
            stage_.to.depth_step() * to, from_, from_.depth_step() * from);
}

void Slicer::fold_neighbours(Opcode opcode, std::int64_t depth) {
  std::array grids{grid(target_at(0), tiling_), grid(source_at(0), tiling_),
                   grid(source_at(repeat_lanes(from_.type)), tiling_)};
  grids[1].right = grids[2].right = kRepeatBytes * 2;
  add(opcode, tiling_, from_.rows, depth / 2, grids);
}

void Slicer::add_strips(Opcode opcode, std::int64_t begin) {
  const std::int64_t width = stage_.to.depth();
  const std::int64_t count = (from_.depth() - begin) / width;
  if (count > 0) {
    next_phase(count, width);
    apply(opcode, width, {target_at(0), source_at(begin), target_at(0)});
  }
  add_remainder(opcode, begin + count * width);
}

void Slicer::add_remainder(Opcode opcode, std::int64_t begin) {
  if (begin == from_.depth()) return;
  next_phase();
  apply(opcode, from_.depth() - begin, {target_at(0), source_at(begin), target_at(0)});
}

void Slicer::accumulate(Opcode opcode, std::int64_t begin) {
  if (from_.axis == 1 && stage_.to.columns % repeat_lanes(stage_.to.type) == 0) {
    return accumulate_repeats(opcode, begin);
  }
  // Masked repeats need normal mode, which has a limit on their number.
  const std::int64_t width = stage_.to.depth();
  const std::int64_t count = (from_.depth() - begin) / width;
  if (count >= kMaxRepeats) {
    next_phase(count / kMaxRepeats, kMaxRepeats * width);
    accumulate_slices(opcode, begin, kMaxRepeats);
  }
  if (const std::int64_t rest = count % kMaxRepeats; rest != 0) {
    next_phase();
    accumulate_slices(opcode, begin + (count - rest) * width, rest);
  }
  add_remainder(opcode, begin + count * width);
}

// Each of the target's repeats collects every n-th repeat of the row; counter mode takes the tail.
void Slicer::accumulate_repeats(Opcode opcode, std::int64_t begin) {
  const std::int64_t lanes = repeat_lanes(stage_.to.type);
  const std::int64_t width = stage_.to.columns;
  const std::int64_t rest = from_.columns - begin;
  next_phase();
  for (std::int64_t index = 0; index < width / lanes; ++index) {
    // Neighbouring repeats lie in different bank groups, so with several, take the neighbour's.
    const Slice sum = target_at((width > lanes ? index ^ 1 : index) * lanes);
    std::array grids{grid(sum, kAlongRows), grid(source_at(begin + index * lanes), kAlongRows),
                     grid(sum, kAlongRows)};
    grids[0].right = grids[2].right = Bytes{0};
    grids[1].right = size_of(from_.type) * width;
    const std::int64_t tail = std::clamp<std::int64_t>(rest % width - index * lanes, 0, lanes);
    add(opcode, kAlongRows, from_.rows, rest / width * lanes + tail, grids);
  }
  for (Sweep& sweep : stage_.phases.back().sweeps) sweep.indivisible = true;
}

void Slicer::accumulate_slices(Opcode opcode, std::int64_t begin, std::int64_t count) {
  const std::int64_t width = stage_.to.depth();
  if (from_.axis == 1 && accumulate_row_groups(opcode, begin, count)) return;
  // A repeat takes one slice, and the slices stand for the rows of the grid.
  std::array grids{grid(target_at(0), kColumnStrips), grid(source_at(begin), kColumnStrips),
                   grid(target_at(0), kColumnStrips)};
  grids[0].down = grids[2].down = Bytes{0};
  grids[1].down = from_.depth_step() * width;
  if (from_.axis == 0) {
    encodable_ = encodable_ && (width == 1 || flat(width));
    return add(opcode, kColumnStrips, count, width == 1 ? from_.columns : width * from_.pitch,
               grids);
  }
  add(opcode, kColumnStrips, count, width, grids);
  if (!encodable_) return;
  // That was one instruction, for the first row.
  Sweep& sweep = stage_.phases.back().sweeps.back();
  sweep.instructions = from_.rows;
  for (Walk& walk : sweep.walks) walk.instruction_step = layout(walk.side).row_step();
}

bool Slicer::accumulate_row_groups(Opcode opcode, std::int64_t begin, std::int64_t count) {
  const std::int64_t width = stage_.to.columns;
  if (from_.rows == 1 || from_.type != stage_.to.type || width != block_lanes(from_.type)) {
    return false;
  }
  std::array grids{grid(target_at(0), kRowGroups), grid(source_at(begin), kRowGroups),
                   grid(target_at(0), kRowGroups)};
  grids[0].right = grids[2].right = Bytes{0};
  std::vector<Sweep> sweeps = stage_.phases.back().sweeps;
  if (!cover(sweeps, opcode, kRowGroups, from_.rows, count * width, grids)) return false;
  stage_.phases.back().sweeps = std::move(sweeps);
  return true;
}

void Slicer::finish(std::vector<Stage>& stages) {
  if (encodable_) stages.push_back(std::move(stage_));
}

}  // namespace vusim::plan
