#include "sim/chip/cost.h"

#include <algorithm>
#include <cmath>

#include "isa/table/instruction_table.h"
#include "sim/chip/bank_conflicts.h"
#include "sim/chip/pace.h"
#include "sim/chip/transfer.h"

namespace vusim {
namespace {

Cycles time_to_move(Bytes bytes, double bytes_per_cycle) {
  return Cycles{
      static_cast<std::int64_t>(std::ceil(static_cast<double>(bytes.count()) / bytes_per_cycle))};
}

Cycles vector_work(const Op& op, const ChipFigures& figures, ParameterSet& used) {
  if (!is_transfer(op.opcode)) return pace_of(op, figures, used).peak();
  return time_to_move(bytes_moved(op), rate_of(op.opcode, figures).use(used));
}

OpCost vector_cost(const Op& op, const ChipFigures& figures) {
  OpCost cost;
  // An instruction with no repeats still goes down the pipe.
  cost.working = std::max(vector_work(op, figures, cost.parameters), Cycles{1});
  if (cost.parameters.none()) rate_of(Opcode::Add, figures).use(cost.parameters);
  // Only its rate has been used so far.
  while (!cost.parameters[cost.working_parameter]) ++cost.working_parameter;
  cost.latency = latency_of(op, figures).use(cost.parameters);
  cost.latency_parameter = latency_of(op, figures).parameter;
  const Figure<Cycles>& interval = is_timed_as_reduction(op.opcode)
                                       ? figures.vector.reduction_interval
                                       : figures.vector.elementwise_interval;
  cost.start_interval = interval.use(cost.parameters);
  cost.interval_parameter = interval.parameter;
  return cost;
}

OpCost gm_transfer_cost(const Op& op, const ChipFigures& figures) {
  OpCost cost;
  if (bytes_moved(op) == Bytes{0}) return cost;
  const bool reads = pipe_of(op) == Pipe::Mte2;
  const Bytes carried = carried_bytes(gm_bursts(op));
  const Bytes missed =
      op.burst.cache == CacheUse::On ? std::min(carried, most_missed(gm_bursts(op))) : carried;
  const Charge work =
      engine_time({reads, op.repeat, carried, reads ? missed : Bytes{0}}, figures, cost.parameters);
  const Figure<Cycles>& latency = reads ? figures.gm.read_latency : figures.gm.write_latency;
  cost.working = work.cycles;
  cost.working_parameter = work.parameter;
  cost.latency = latency.use(cost.parameters);
  cost.latency_parameter = latency.parameter;
  return cost;
}

// Null for what only steers other instructions.
const Figure<Cycles>* scalar_figure(const Op& op, const ChipFigures::Scalar& scalar) {
  switch (op.opcode) {
    case Opcode::GetValue:
      return op[Role::Src0].space == Space::Ub ? &scalar.read_ub : &scalar.read_gm;
    case Opcode::SetValue:
      return op[Role::Dst].space == Space::Ub ? &scalar.write_ub : &scalar.write_gm;
    case Opcode::Scalar:
    case Opcode::SetSaturationFlag:
    case Opcode::SetDeqScale:
      return &scalar.operation;
    case Opcode::SyncAll:
      return &scalar.sync_all;
    default:
      return instruction(op.opcode).traits.latch ? &scalar.read_register : nullptr;
  }
}

void add_memory_parameters(Pipe pipe, const ChipFigures& figures, ParameterSet& used) {
  const auto add = [&](const auto&... figure) { (figure.use(used), ...); };
  const ChipFigures::Gm& gm = figures.gm;
  const ChipFigures::L2& l2 = figures.l2;
  add(gm.bandwidth, gm.write_back_cost, l2.size, l2.bandwidth, l2.slices);
  if (pipe == Pipe::Mte3) return add(gm.in_flight, l2.write_turn);
  add(gm.read_latency, l2.read_latency, l2.read_turn);
  if (pipe == Pipe::Mte2) add(gm.first_read, l2.read_rate);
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
  if (is_transfer(op.opcode) && pipe != Pipe::V) add_memory_parameters(pipe, figures, used);
  if (is_scalar_gm_access(op)) {
    figures.scalar.data_cache.use(used);
    add_memory_parameters(Pipe::S, figures, used);
  }
  if (op.lead_in.steps != 0) figures.scalar.step.use(used);
  if (op.lead_in.queue_calls != 0) figures.scalar.queue_call.use(used);
  if (op.lead_in.views != 0) figures.scalar.view.use(used);
  if (op.lead_in.set_ups != 0) figures.scalar.set_up.use(used);
}

}  // namespace

Bytes bytes_moved(const Op& op) { return align_up(Bytes{op.burst.bytes}, kBlockBytes) * op.repeat; }

OpCost peak_cost_of(const Op& op, const ChipFigures& figures) {
  if (is_vector(op.opcode)) return vector_cost(op, figures);
  if (is_transfer(op.opcode)) {
    return pipe_of(op) == Pipe::V ? vector_cost(op, figures) : gm_transfer_cost(op, figures);
  }
  OpCost cost;
  if (const Figure<Cycles>* figure = scalar_figure(op, figures.scalar)) {
    (op.opcode == Opcode::SyncAll ? cost.latency : cost.working) = figure->use(cost.parameters);
    cost.working_parameter = figure->parameter;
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

}  // namespace vusim
