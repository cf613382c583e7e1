#include "tools/plan/search/stages/sweep.h"

#include <algorithm>

#include "isa/table/instruction_table.h"

namespace vusim::plan {
namespace {

// Tiles of one size along one direction: first the whole ones, then the ragged one.
struct TileRun {
  std::int64_t first;
  std::int64_t count;
  std::int64_t size;
};

std::array<TileRun, 2> tile_runs(std::int64_t length, std::int64_t tile) {
  return {{{0, length / tile, tile}, {length / tile, length % tile != 0 ? 1 : 0, length % tile}}};
}

MaskBits tile_lanes(Tiling tiling, DataType type, std::int64_t rows, std::int64_t columns) {
  if (!tiling.across_rows) return MaskBits::first(columns);
  constexpr int kWordBits = 64;
  MaskBits lanes{0, 0};
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::int64_t lane = row * block_lanes(type);
    (lane < kWordBits ? lanes.low : lanes.high) |= low_bits(columns) << (lane % kWordBits);
  }
  return lanes;
}

bool strides_fit(const Sweep& sweep) {
  constexpr std::array kBlockFields{Field::DstBlock, Field::Src0Block, Field::Src1Block};
  constexpr std::array kRepeatFields{Field::DstRepeat, Field::Src0Repeat, Field::Src1Repeat};
  for (const Key& key : instruction(sweep.opcode).keys) {
    for (std::size_t role = 0; role < sweep.walks.size(); ++role) {
      const Walk& walk = sweep.walks[role];
      if (key.field == kBlockFields[role] && walk.block_stride > key.max) return false;
      if (key.field == kRepeatFields[role] && walk.repeat_stride > key.max) return false;
    }
  }
  return true;
}

Walk walk_of(const Grid& grid, Tiling tiling, TileRun loop, TileRun repeats, bool one_repeat) {
  const Bytes repeat_step = tiling.down ? grid.down : grid.right;
  const Bytes loop_step = tiling.down ? grid.right : grid.down;
  return {.side = grid.side,
          .type = grid.type,
          .origin = grid.origin + loop_step * loop.first + repeat_step * repeats.first,
          .block_stride = grid.block_stride,
          .repeat_stride = one_repeat ? 0 : repeat_step / grid.unit,
          .repeat_step = repeat_step,
          .instruction_step = loop_step};
}

}  // namespace

Grid grid_of(Side side, const Layout& layout, Bytes origin, Tiling tiling, DataType lane_type) {
  if (tiling.across_rows) {
    return {side,        layout.type,
            origin,      layout.row_step() * kBlocksPerRepeat,
            kBlockBytes, layout.row_step() / kBlockBytes};
  }
  return {side, layout.type, origin, layout.row_step(),
          size_of(layout.type) * repeat_lanes(lane_type)};
}

bool cover(std::vector<Sweep>& sweeps, Opcode opcode, Tiling tiling, std::int64_t rows,
           std::int64_t columns, std::span<const Grid> grids) {
  const DataType type = grids.front().type;
  const auto down = tile_runs(rows, tiling.across_rows ? kBlocksPerRepeat : 1);
  const auto right =
      tile_runs(columns, tiling.across_rows ? block_lanes(type) : repeat_lanes(type));
  const auto& repeat_runs = tiling.down ? down : right;
  for (const TileRun loop : tiling.down ? right : down) {
    if (loop.count == 0) continue;
    const auto lanes_of = [&](TileRun run) {
      return tiling.down ? tile_lanes(tiling, type, run.size, loop.size)
                         : tile_lanes(tiling, type, loop.size, run.size);
    };
    for (const TileRun run : repeat_runs) {
      if (run.count == 0) continue;
      Sweep sweep{.opcode = opcode, .instructions = loop.count, .repeats = run.count};
      sweep.walks.front().type = type;
      sweep.lanes = lanes_of(run);
      // Counter mode can take a ragged end along, if its lanes are the first ones.
      if (sweep.full() && repeat_runs.back().count != 0) {
        const Lanes ragged = Lanes::from_bits(lanes_of(repeat_runs.back()), kMaxLanes);
        if (ragged.continuous()) sweep.tail = ragged.span();
      }
      for (std::size_t role = 0; role < grids.size(); ++role) {
        sweep.walks[role] =
            walk_of(grids[role], tiling, loop, run, sweep.repeats == 1 && sweep.tail == 0);
      }
      if (!strides_fit(sweep)) return false;
      sweeps.push_back(sweep);
      if (sweep.tail != 0) break;
    }
  }
  return true;
}

void copy_rows(std::vector<Sweep>& sweeps, std::int64_t rows, std::int64_t columns,
               const Layout& target, Bytes to, const Layout& source, Bytes from) {
  Sweep sweep{.opcode = Opcode::DataCopy, .repeats = rows};
  sweep.burst = align_up(size_of(source.type) * columns, kBlockBytes);
  sweep.walks[0] = {Side::Target, target.type, to, 1, 0, target.row_step()};
  sweep.walks[1] = {Side::Source, source.type, from, 1, 0, source.row_step()};
  sweeps.push_back(sweep);
}

}  // namespace vusim::plan
