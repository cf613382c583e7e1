// The vector instructions that move bits without looking at them.
#include "isa/machine/kernels/kernels.h"

namespace vusim {

void run_duplicate(Step& step) {
  const int bits = bits_of(element_type(step.op));
  LaneBytes lanes;
  for (std::int64_t lane = 0; lane < step[Role::Dst].repeats.body.span(); ++lane) {
    lanes.set(bits, lane, step.scalar);
  }
  for (std::int64_t repeat = 0; repeat < step[Role::Dst].repeats.count; ++repeat) {
    step.store(repeat, lanes);
  }
}

void run_broadcast(Step& step) {
  const int bits = bits_of(element_type(step.op));
  const int lanes = lanes_per_repeat(step.op);
  LaneBytes elements;
  LaneBytes results;
  for (std::int64_t repeat = 0; repeat < step[Role::Dst].repeats.count; ++repeat) {
    step.load(Role::Src0, repeat, elements);
    for (int lane = 0; lane < lanes; ++lane) {
      results.set(bits, lane, elements.get(bits, lane * kBlocksPerRepeat / lanes));
    }
    step.store(repeat, results);
  }
}

void run_transpose(Step& step) {
  const int bits = bits_of(element_type(step.op));
  LaneBytes tile;
  LaneBytes turned;
  step.load(Role::Src0, 0, tile);
  for (int row = 0; row < kTileSide; ++row) {
    for (int column = 0; column < kTileSide; ++column) {
      turned.set(bits, column * kTileSide + row, tile.get(bits, row * kTileSide + column));
    }
  }
  step.store(0, turned);
}

// Lane j of source block i becomes element j * 16 + i of the destination blocks taken as one row.
void run_list_transpose(Step& step) {
  const int bits = bits_of(element_type(step.op));
  const int lanes = lanes_per_repeat(step.op);
  const int per_block = lanes / kListedBlocks;
  const std::int64_t block_bytes = per_block * bits / 8;
  std::vector<Footprint> blocks;
  for (const ListedOperand& listed : step.trace.list_of(step.op)) {
    blocks.push_back(footprint_of(step.op, listed));
    if (!blocks.back().empty()) step.core.reach(blocks.back().extent().end);
  }
  LaneBytes read;
  LaneBytes turned{};
  for (std::int64_t repeat = 0; repeat < step.op.repeat; ++repeat) {
    for (std::int64_t block = 0; block < kListedBlocks; ++block) {
      std::memcpy(&read.bytes[block * block_bytes],
                  step.core.at(blocks[2 * block + 1].address(repeat, 0)), block_bytes);
    }
    for (int lane = 0; lane < lanes; ++lane) {
      turned.set(bits, lane,
                 read.get(bits, lane % kListedBlocks * per_block + lane / kListedBlocks));
    }
    for (std::int64_t block = 0; block < kListedBlocks; ++block) {
      std::memcpy(step.core.at(blocks[2 * block].address(repeat, 0)),
                  &turned.bytes[block * block_bytes], block_bytes);
    }
  }
}

// In counter mode a Copy's repeat may be longer than eight blocks, as a DataCopy's burst may.
void run_copy(Step& step) {
  const Footprint& source = step[Role::Src0];
  std::vector<std::byte> lanes(
      align_up(source.repeats.body.span() * source.lane_bits / 8, kBlockBytes.count()));
  for (std::int64_t repeat = 0; repeat < source.repeats.count; ++repeat) {
    step.load(Role::Src0, repeat, lanes.data());
    step.store(repeat, lanes.data());
  }
}

}  // namespace vusim
