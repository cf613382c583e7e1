#include "sim/chip/cost.h"

#include <algorithm>
#include <cmath>

#include "sim/chip/bank_conflicts.h"
#include "sim/chip/pace.h"

namespace vusim {
namespace {

Cycles time_to_move(Bytes bytes, double bytes_per_cycle) {
  return Cycles{
      static_cast<std::int64_t>(std::ceil(static_cast<double>(bytes.count()) / bytes_per_cycle))};
}

Cycles vector_work(const Op& op, const ChipFigures& figures, ParameterSet& used) {
  if (is_transfer(op.opcode)) return time_to_move(bytes_moved(op), figures.rate.ub_copy.use(used));
  if (op.opcode == Opcode::Transpose) return figures.rate.transpose.use(used);
  return pace_of(op, figures, used).peak();
}

OpCost vector_cost(const Op& op, const ChipFigures& figures) {
  OpCost cost;
  // An instruction with no repeats still goes down the pipe.
  cost.working = std::max(vector_work(op, figures, cost.parameters), Cycles{1});
  cost.latency = latency_of(op, figures).use(cost.parameters);
  const Figure<Cycles>& interval = is_timed_as_reduction(op.opcode)
                                       ? figures.vector.reduction_interval
                                       : figures.vector.elementwise_interval;
  cost.start_interval = interval.use(cost.parameters);
  return cost;
}

OpCost gm_transfer_cost(const Op& op, const ChipFigures::Gm& gm) {
  OpCost cost;
  const Bytes bytes = bytes_moved(op);
  if (bytes == Bytes{0}) return cost;
  const bool reads = pipe_of(op) == Pipe::Mte2;
  cost.working = time_to_move(bytes, (reads ? gm.read_rate : gm.write_rate).use(cost.parameters));
  cost.latency = (reads ? gm.read_latency : gm.write_latency).use(cost.parameters);
  return cost;
}

// Null for what only steers other instructions.
const Figure<Cycles>* scalar_figure(const Op& op, const ChipFigures::Scalar& scalar) {
  switch (op.opcode) {
    case Opcode::GetValue:
      return op[Role::Src0].space == Space::Ub ? &scalar.read_ub : &scalar.read_gm;
    case Opcode::SetValue:
      return op[Role::Dst].space == Space::Ub ? &scalar.write_ub : &scalar.write_gm;
    case Opcode::GetAccVal:
    case Opcode::GetReduceMaxMinCount:
      return &scalar.read_register;
    case Opcode::Scalar:
    case Opcode::SetSaturationFlag:
    case Opcode::SetDeqScale:
      return &scalar.operation;
    case Opcode::SyncAll:
      return &scalar.sync_all;
    default:
      return nullptr;
  }
}

// The parameters of the rules between operations, which the timing model applies.
void add_context_parameters(const Op& op, const ChipFigures& figures, ParameterSet& used) {
  const Pipe pipe = pipe_of(op);
  if (pipe != Pipe::S) figures.scalar.head.use(used);
  if (is_mask_write(op.opcode)) {
    figures.scalar.mask_head.use(used);
    figures.vector.mask_delay.use(used);
  }
  if (is_vector(op.opcode) && !is_timed_as_reduction(op.opcode)) {
    figures.vector.write_lead.use(used);
  }
  if (is_transfer(op.opcode) && pipe != Pipe::V) figures.gm.bandwidth.use(used);
  if (is_transfer(op.opcode) && pipe == Pipe::Mte2) figures.gm.first_read.use(used);
}

}  // namespace

Bytes bytes_moved(const Op& op) { return align_up(Bytes{op.burst.bytes}, kBlockBytes) * op.repeat; }

OpCost peak_cost_of(const Op& op, const ChipFigures& figures) {
  if (is_vector(op.opcode)) return vector_cost(op, figures);
  if (is_transfer(op.opcode)) {
    return pipe_of(op) == Pipe::V ? vector_cost(op, figures) : gm_transfer_cost(op, figures.gm);
  }
  OpCost cost;
  if (const Figure<Cycles>* figure = scalar_figure(op, figures.scalar)) {
    (op.opcode == Opcode::SyncAll ? cost.latency : cost.working) = figure->use(cost.parameters);
  }
  return cost;
}

OpCost cost_of(const Op& op, const ChipFigures& figures) {
  OpCost cost = peak_cost_of(op, figures);
  cost.conflicts = bank_conflict_cycles(op, figures);
  return cost;
}

ParameterSet parameters_of(const Op& op, const ChipFigures& figures) {
  ParameterSet used = peak_cost_of(op, figures).parameters;
  add_context_parameters(op, figures, used);
  return used;
}

std::vector<std::string> parameter_keys(const Op& op, const Chip& chip) {
  const ParameterSet used = parameters_of(op, chip.figures());
  std::vector<std::string> keys;
  for (std::size_t index = 0; index < chip.parameters().size(); ++index) {
    if (used[index]) keys.push_back(chip.parameters()[index].key);
  }
  return keys;
}

}  // namespace vusim
