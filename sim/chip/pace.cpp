#include "sim/chip/pace.h"

namespace vusim {
namespace {

constexpr int kF32LanesPerBlock = 8;

const Figure<Cycles>& block_reduce_rate(DataType type, const Lanes& lanes,
                                        const ChipFigures::Rate& rate) {
  if (type == DataType::F16) return rate.block_reduce_f16;
  const bool writes_whole_block = lanes.grouped(kF32LanesPerBlock).count() == kBlocksPerRepeat;
  return writes_whole_block ? rate.block_reduce_f32 : rate.block_reduce_f32_partial;
}

Cycles shortest_beat(const Op& op, const Lanes& lanes, const ChipFigures::Rate& rate,
                     ParameterSet& used) {
  switch (op.opcode) {
    case Opcode::BlockReduceSum:
    case Opcode::BlockReduceMax:
    case Opcode::BlockReduceMin:
      return block_reduce_rate(op[Role::Src0].type, lanes, rate).use(used);
    case Opcode::WholeReduceSum:
    case Opcode::WholeReduceMax:
    case Opcode::WholeReduceMin:
      return rate.whole_reduce.use(used);
    case Opcode::MulAddDst:
    case Opcode::FusedMulAdd:
      return rate.multiply_add.use(used);
    case Opcode::Gather:
      return Cycles{ceil_div(lanes.count(), rate.gather.use(used))};
    default:
      return rate.elementwise.use(used);
  }
}

constexpr bool is_transcendental(Opcode opcode) {
  return opcode == Opcode::Exp || opcode == Opcode::Ln || opcode == Opcode::Sqrt ||
         opcode == Opcode::Div;
}

}  // namespace

Pace pace_of(const Op& op, const ChipFigures& figures, ParameterSet& used) {
  Pace pace{.repeats = repeats_of(op)};
  if (pace.repeats.count == 0) return pace;
  if (is_transcendental(op.opcode)) {
    pace.beat_lanes = figures.rate.transcendental.use(used);
    pace.body_beat = pace.tail_beat = Cycles{1};
    return pace;
  }
  // In counter mode one repeat of a Copy may be longer than eight blocks.
  if (op.opcode == Opcode::Copy) pace.beat_lanes = kRepeatBytes / size_of(element_type(op));
  pace.tail_beat = shortest_beat(op, pace.repeats.tail, figures.rate, used);
  if (pace.repeats.count > 1) {
    pace.body_beat = shortest_beat(op, pace.repeats.body, figures.rate, used);
  }
  return pace;
}

}  // namespace vusim
