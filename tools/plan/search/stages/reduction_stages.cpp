// Stages made of the reduction instructions, which work along rows.
#include <algorithm>

#include "tools/plan/search/stages/stage.h"

namespace vusim::plan {
namespace {

struct Reducer {
  StageKind kind;
  Opcode opcode;
  std::int64_t group;  // the lanes that give one result
};

std::vector<Reducer> reducers_for(const Goal& goal) {
  std::vector<Reducer> reducers{{StageKind::Block, block_opcode(goal.op), block_lanes(goal.type)},
                                {StageKind::Whole, whole_opcode(goal.op), repeat_lanes(goal.type)}};
  if (goal.op == ReduceOp::Sum) reducers.push_back({StageKind::Pair, Opcode::PairReduceSum, 2});
  return reducers;
}

class ReductionStages {
 public:
  ReductionStages(std::vector<Stage>& stages, const Layout& from, Reducer reducer)
      : stages_(stages),
        from_(from),
        reducer_(reducer),
        depth_(ceil_div(from.columns, reducer.group)),
        unit_(size_of(from.type) * (repeat_lanes(from.type) / reducer.group)) {}

  void add_all() {
    add_flat();
    if (from_.rows == 1 || !from_.rows_aligned() || reducer_.kind == StageKind::Pair) return;
    for (const Tiling tiling : {kAlongRows, kColumnStrips}) {
      if (depth_ > 1) add_by_rows(tiling);
      if (reducer_.kind == StageKind::Whole) add_transposed(tiling);
    }
    if (reducer_.kind == StageKind::Block) {
      for (const Tiling tiling : {kRowGroups, kBlockColumns}) add_transposed(tiling);
    }
  }

 private:
  // All the rows as one, which works if no result would mix two of them.
  void add_flat() {
    const bool one_row = from_.rows == 1;
    if (!one_row && (from_.pitch != from_.columns || from_.columns % reducer_.group != 0)) return;
    Layout to = Layout::compact(from_.type, 1, from_.rows, depth_);
    if (!one_row) to.pitch = depth_;
    to = finished_if_reduced(to);
    const Grid target{Side::Target, from_.type, {}, {}, unit_, 1, unit_};
    if (!add(to, kAlongRows, 1, from_.rows * from_.columns, target)) return;
    if (!from_.writable || to.finished) return;
    // One instruction may write over its source, since results land only on what it has read.
    Stage in_place = stages_.back();
    in_place.in_place = true;
    in_place.phases.front().sweeps.front().indivisible = true;
    stages_.push_back(std::move(in_place));
  }

  void add_by_rows(Tiling tiling) {
    Layout to = Layout::compact(from_.type, 1, from_.rows, depth_);
    const auto add_with_pitch = [&] {
      add(to, tiling, from_.rows, from_.columns,
          {Side::Target, from_.type, {}, to.row_step(), unit_, 1, unit_});
    };
    add_with_pitch();
    if (!spread_rows(to)) return;
    add_with_pitch();
  }

  // Each row's results go into a column, so that elementwise stages can finish the work.
  void add_transposed(Tiling tiling) {
    const Layout to = finished_if_reduced(Layout::compact(from_.type, 0, depth_, from_.rows));
    add(to, tiling, from_.rows, from_.columns,
        {Side::Target, from_.type, {}, unit_, to.row_step(), 1, unit_});
  }

  bool add(const Layout& to, Tiling tiling, std::int64_t rows, std::int64_t columns,
           const Grid& target) {
    const std::array grids{target, grid_of(Side::Source, from_, {}, tiling, from_.type)};
    Phase phase;
    if (!cover(phase.sweeps, reducer_.opcode, tiling, rows, columns, grids)) return false;
    stages_.push_back({reducer_.kind, to, false, {std::move(phase)}});
    return true;
  }

  std::vector<Stage>& stages_;
  Layout from_;
  Reducer reducer_;
  std::int64_t depth_;
  Bytes unit_;  // the results of one repeat
};

Stage register_stage(const Layout& from) {
  const std::int64_t lanes = repeat_lanes(from.type);
  const Sweep sweep{
      .opcode = Opcode::WholeReduceSum,
      .walks = {Walk{Side::Target, from.type, {}, 1, 1, {}, size_of(from.type)},
                Walk{Side::Source, from.type, {}, 1, kBlocksPerRepeat, {}, from.row_step()}},
      .instructions = from.rows,
      .repeats = from.columns / lanes,
      .lanes = MaskBits::first(lanes),
      .tail = from.columns % lanes,
      .indivisible = true,
      .to_register = true};
  return {StageKind::Register, finished_if_reduced(from.with_depth(1)), false, {Phase{{sweep}}}};
}

}  // namespace

void add_reduction_stages(std::vector<Stage>& stages, const Layout& from, const Goal& goal) {
  for (const Reducer reducer : reducers_for(goal)) ReductionStages(stages, from, reducer).add_all();
  if (goal.op == ReduceOp::Sum && goal.may_use_register && from.rows_aligned() &&
      from.columns > repeat_lanes(from.type)) {
    stages.push_back(register_stage(from));
  }
}

}  // namespace vusim::plan
