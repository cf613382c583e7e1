#include "tools/plan/search/bounds.h"

#include <algorithm>

#include "sim/chip/cost.h"

namespace vusim::plan {
namespace {

// One repeat of an instruction, with its first `lanes` on.
OpCost probe(Opcode opcode, DataType type, std::int64_t lanes, const Chip& chip) {
  Op op = make_op(opcode);
  for (Operand& operand : op.operands) operand.type = type;
  op.mask = MaskBits::first(lanes);
  op.burst.bytes = kBlockBytes.count();
  return peak_cost_of(op, chip.figures());
}

bool fills_every_block(std::int64_t span, DataType type) {
  return span > repeat_lanes(type) - block_lanes(type);
}

Cycles time_at(Bytes bytes, double bytes_per_cycle) {
  return Cycles{static_cast<std::int64_t>(static_cast<double>(bytes.count()) / bytes_per_cycle)};
}

}  // namespace

Bounds::Bounds(const Chip& chip, const Goal& goal)
    : scalar_finish_(
          probe(Opcode::GetAccVal, goal.type, 1, chip).working +
          probe(Opcode::SetValue, goal.type, 1, chip).working +
          // S has waited, so whatever follows has all its way to V to go.
          std::min(chip.figures().scalar.head.value, chip.figures().scalar.mask_head.value)) {
  std::vector<Opcode> combining{elementwise_opcode(goal.op), block_opcode(goal.op),
                                whole_opcode(goal.op)};
  if (goal.op == ReduceOp::Sum) {
    combining.insert(combining.end(), {Opcode::PairReduceSum, Opcode::Axpy});
  }
  const auto measure = [&](Opcode opcode) -> const Cost& {
    const OpCost full = probe(opcode, goal.type, repeat_lanes(goal.type), chip);
    return costs_[static_cast<std::size_t>(opcode)] = {full.working,
                                                       probe(opcode, goal.type, 1, chip).working,
                                                       full.start_interval, full.latency};
  };
  least_per_repeat_ = least_latency_ = Cycles{INT32_MAX};
  for (const Opcode opcode : combining) {
    const Cost& cost = measure(opcode);
    least_per_repeat_ = std::min({least_per_repeat_, cost.per_repeat, cost.per_masked_repeat});
    least_latency_ = std::min(least_latency_, cost.latency);
  }
  measure(Opcode::Cast);
  copy_latency_ = measure(Opcode::DataCopy).latency;
}

Cycles Bounds::of_phase(const Phase& phase) const {
  Cycles held;
  Cycles after{INT32_MAX};  // from the end of the last instruction's turn to its completion
  for (const Sweep& sweep : phase.sweeps) {
    const Cost& cost = costs_[static_cast<std::size_t>(sweep.opcode)];
    const auto rate = [&](std::int64_t span) {
      return fills_every_block(span, sweep.lane_type()) ? cost.per_repeat : cost.per_masked_repeat;
    };
    Cycles work = rate(Lanes::from_bits(sweep.lanes, kMaxLanes).span()) * sweep.repeats;
    if (sweep.tail > 0) work += rate(sweep.tail);
    if (sweep.opcode == Opcode::DataCopy) work = cost.per_repeat;
    if (sweep.to_register) return (work + cost.latency + scalar_finish_) * sweep.instructions;
    const Cycles turn = std::max(work, cost.interval);
    held += turn * sweep.instructions;
    // A copy may go first, and hide its latency.
    if (sweep.opcode != Opcode::DataCopy || phase.sweeps.size() == 1) {
      after = std::min(after, work + cost.latency - turn);
    } else {
      held -= turn;
    }
  }
  return held + after;
}

Cycles Bounds::of_stage(const Stage& stage) const {
  Cycles total;
  for (const Phase& phase : stage.phases) total += of_phase(phase) * phase.passes;
  return total;
}

Cycles Bounds::of_layout(const Layout& layout) const {
  if (layout.finished) return Cycles{0};
  if (layout.depth() == 1) return std::min(copy_latency_, least_latency_);
  const std::int64_t removed = (layout.depth() - 1) * layout.results();
  return least_per_repeat_ * ceil_div(removed, repeat_lanes(layout.type)) + least_latency_;
}

Cycles issue_bound(const Chip& chip) { return chip.figures().scalar.head.value; }

Cycles memory_bound(const PlanRequest& request, std::int64_t per_core) {
  const ChipFigures::Gm& gm = request.chip.figures().gm;
  const Bytes size = size_of(request.type);
  const Bytes total = size * request.shape.elements();
  return gm.first_read.value + gm.read_latency.value + gm.write_latency.value +
         std::max(time_at(total, gm.bandwidth.value), time_at(size * per_core, gm.read_rate.value));
}

Cycles request_bound(const PlanRequest& request) {
  if (request.from == Space::Gm) {
    return memory_bound(request, request.shape.elements() / request.cores);
  }
  const DataType type = request.result_type();
  const Layout layout =
      Layout::compact(type, request.axis, request.shape.rows, request.shape.columns);
  return issue_bound(request.chip) + Bounds(request.chip, {request.op, type}).of_layout(layout);
}

}  // namespace vusim::plan
