#include "sim/chip/pace.h"

#include <cmath>

#include "isa/table/instruction_table.h"

namespace vusim {
namespace {

constexpr int kF32LanesPerBlock = 8;

const Figure<double>& block_reduce_rate(const Op& op, const Lanes& lanes,
                                        const ChipFigures& figures) {
  if (op[Role::Src0].type == DataType::F16) return figures.rate.block_reduce_f16;
  const bool writes_whole_block = lanes.grouped(kF32LanesPerBlock).count() == kBlocksPerRepeat;
  return writes_whole_block ? rate_of(op.opcode, figures) : figures.rate.block_reduce_f32_partial;
}

Cycles shortest_beat(const Op& op, const Lanes& lanes, const ChipFigures& figures,
                     ParameterSet& used) {
  const Pacing pacing = instruction(op.opcode).rate.pacing;
  const double rate = (pacing == Pacing::ByActiveBlocks ? block_reduce_rate(op, lanes, figures)
                                                        : rate_of(op.opcode, figures))
                          .use(used);
  if (pacing != Pacing::LanesPerCycle && pacing != Pacing::BytesPerCycle) {
    return Cycles{static_cast<std::int64_t>(rate)};
  }
  const std::int64_t work =
      lanes.count() * (pacing == Pacing::BytesPerCycle ? size_of(element_type(op)).count() : 1);
  return Cycles{static_cast<std::int64_t>(std::ceil(static_cast<double>(work) / rate))};
}

}  // namespace

Pace pace_of(const Op& op, const ChipFigures& figures, ParameterSet& used) {
  Pace pace{.repeats = repeats_of(op)};
  if (pace.repeats.count == 0) return pace;
  if (instruction(op.opcode).rate.pacing == Pacing::LanesPerBeat) {
    pace.beat_lanes = static_cast<std::int64_t>(rate_of(op.opcode, figures).use(used));
    pace.body_beat = pace.tail_beat = Cycles{1};
    return pace;
  }
  // In counter mode one repeat of a Copy may be longer than eight blocks.
  if (op.opcode == Opcode::Copy) pace.beat_lanes = kRepeatBytes / size_of(element_type(op));
  pace.tail_beat = shortest_beat(op, pace.repeats.tail, figures, used);
  if (pace.repeats.count > 1) pace.body_beat = shortest_beat(op, pace.repeats.body, figures, used);
  return pace;
}

}  // namespace vusim
