#include "tools/plan/search/stages/kernel.h"

#include <fmt/core.h>

#include <algorithm>

namespace vusim::plan {
namespace {

// Statements that can run under one mask; a copy runs under any.
struct Piece {
  std::optional<MaskNeed> need;
  Statements statements;
};

bool needs_several_instructions(const Sweep& sweep) {
  return sweep.opcode != Opcode::DataCopy && sweep.full() &&
         (sweep.repeats > kMaxRepeats || sweep.tail > 0);
}

// What the vendor's ReduceSum does after its instruction, so that Ascend C can say the same.
void add_scalar_finish(Statements& out, const Call& sum) {
  const std::size_t begin = out.size();
  const Operand& target = sum.op[Role::Dst];
  add_handover(out, Pipe::V, Pipe::S);
  Call read = make_call(Opcode::GetAccVal);
  read.op.result_registers[0] = 0;
  read.op[Role::Src0].type = target.type;
  out.push_back(statement(read));
  Call write = make_call(Opcode::SetValue);
  write.aim(Role::Dst, Space::Ub, target.type, target.address, sum.offset(Role::Dst));
  write.op.scalar_register = 0;
  out.push_back(statement(write));
  add_handover(out, Pipe::S, Pipe::V);
  add_handover(out, Pipe::S, Pipe::Mte3);
  for (std::size_t index = begin; index < out.size(); ++index) out[index].call.implied = true;
}

class PhaseWriter {
 public:
  PhaseWriter(const Step& step, const Phase& phase, const Shifts& shifts)
      : step_(step), phase_(phase), shifts_(shifts) {
    for (const Sweep& sweep : phase.sweeps) add_sweep(sweep);
  }

  void write(Statements& out, MaskTracker& masks, bool first) {
    const bool loops = phase_.passes > 1;
    const std::optional<MaskNeed> entry = pieces_.front().need;
    if (loops && entry) masks.require(out, *entry);
    Statements body;
    if (!first || loops) body.push_back(barrier(Pipe::V));
    while (!pieces_.empty()) {
      auto next = std::ranges::find_if(
          pieces_, [&](const Piece& piece) { return piece.need && masks.satisfies(*piece.need); });
      // At a kernel's start a copy can run while the first mask is on its way.
      if (next == pieces_.end() && first && !pieces_.back().need) next = pieces_.end() - 1;
      if (next == pieces_.end()) next = pieces_.begin();
      if (next->need) masks.require(body, *next->need);
      add(body, std::move(next->statements));
      pieces_.erase(next);
    }
    if (loops && entry) masks.require(body, *entry);
    add_loop(out, "pass", phase_.passes, std::move(body));
  }

 private:
  void add_sweep(const Sweep& sweep) {
    if (sweep.opcode == Opcode::DataCopy) return add_copy(sweep);
    const DataType type = sweep.lane_type();
    const bool counted = step_.masks == MaskMode::Counter || sweep.to_register ||
                         (sweep.indivisible && needs_several_instructions(sweep));
    const Lanes lanes = Lanes::from_bits(sweep.lanes, kMaxLanes);
    if (counted && (sweep.full() || (sweep.repeats == 1 && lanes.continuous()))) {
      const std::int64_t elements = sweep.repeats * lanes.span() + sweep.tail;
      return add_piece(sweep, MaskNeed::count(elements, type), 0, 1, 1);
    }
    const MaskNeed body{MaskMode::Normal, sweep.lanes, type};
    const std::int64_t rest = sweep.repeats % kMaxRepeats;
    add_piece(sweep, body, 0, kMaxRepeats, sweep.repeats / kMaxRepeats);
    add_piece(sweep, body, sweep.repeats - rest, rest, rest > 0 ? 1 : 0);
    add_piece(sweep, {MaskMode::Normal, MaskBits::first(sweep.tail), type}, sweep.repeats, 1,
              sweep.tail > 0 ? 1 : 0);
  }

  // `parts` instructions of `repeats` each, from repeat `first` on, for each turn of the sweep.
  void add_piece(const Sweep& sweep, const MaskNeed& need, std::int64_t first, std::int64_t repeats,
                 std::int64_t parts) {
    if (parts == 0) return;
    const bool strided = need.mode == MaskMode::Counter
                             ? static_cast<std::int64_t>(need.bits.low) > repeat_lanes(need.type)
                             : repeats > 1;
    Call call = start_call(sweep);
    call.op.repeat = static_cast<std::uint32_t>(repeats);
    for (const Role role : {Role::Dst, Role::Src0, Role::Src1}) {
      if (!has_operand(sweep.opcode, role)) continue;
      const Walk& walk = sweep.walk(role);
      const Bytes size = size_of(walk.type);
      aim(call, role, walk, walk.repeat_step * first,
          loop_index("i", sweep.instructions) * (walk.instruction_step / size) +
              loop_index("j", parts) * (walk.repeat_step * repeats / size));
      call.op[role].block_stride = static_cast<std::uint16_t>(walk.block_stride);
      if (strided) call.op[role].repeat_stride = static_cast<std::uint16_t>(walk.repeat_stride);
    }
    Statements inner{statement(call)};
    if (sweep.to_register) add_scalar_finish(inner, call);
    Statements outer;
    add_loop(outer, "j", parts, std::move(inner));
    pieces_.push_back({need});
    add_loop(pieces_.back().statements, "i", sweep.instructions, std::move(outer));
  }

  static Call start_call(const Sweep& sweep) {
    Call call = make_call(sweep.opcode);
    if (sweep.opcode == Opcode::WholeReduceMax || sweep.opcode == Opcode::WholeReduceMin) {
      call.op.set_mode(ReduceOrder::Value);
    } else if (sweep.to_register) {
      call.op.set_mode(SumTarget::Accumulator);
    } else if (sweep.opcode == Opcode::Cast || sweep.opcode == Opcode::Axpy) {
      call.op[Role::Dst].type = DataType::F32;
      call.op[Role::Src0].type = DataType::F16;
      set_dense_strides(call.op);
      if (sweep.opcode == Opcode::Axpy) call.op.scalar = encode(DataType::F16, 1);
    }
    return call;
  }

  void add_copy(const Sweep& sweep) {
    Call call = make_call(Opcode::DataCopy);
    for (const Role role : {Role::Dst, Role::Src0}) aim(call, role, sweep.walk(role), {}, 0);
    call.op.repeat = static_cast<std::uint32_t>(sweep.repeats);
    set_field(call.op, Field::BurstBytes, sweep.burst.count());
    if (sweep.repeats > 1) {
      set_field(call.op, Field::SrcGap, (sweep.walk(Role::Src0).repeat_step - sweep.burst).count());
      set_field(call.op, Field::DstGap, (sweep.walk(Role::Dst).repeat_step - sweep.burst).count());
    }
    pieces_.push_back({std::nullopt, {statement(std::move(call))}});
  }

  void aim(Call& call, Role role, const Walk& walk, Bytes skipped, const Expr& offset) const {
    const bool source = walk.side == Side::Source;
    Expr shift = source ? shifts_.source : shifts_.target;
    if (role == Role::Src0) {
      shift = shift + loop_index("pass", phase_.passes) * (phase_.advance / size_of(walk.type));
    }
    call.aim(role, Space::Ub, walk.type,
             (source ? step_.source : step_.target) + walk.origin + skipped, shift + offset);
  }

  const Step& step_;
  const Phase& phase_;
  const Shifts& shifts_;
  std::vector<Piece> pieces_;
};

}  // namespace

void lower_step(Statements& out, MaskTracker& masks, const Step& step, bool first,
                const Shifts& shifts) {
  for (const Phase& phase : step.stage.phases) {
    PhaseWriter(step, phase, shifts).write(out, masks, first);
    first = false;
  }
}

bool gains_from_counter(const Stage& stage) {
  return std::ranges::any_of(stage.phases, [](const Phase& phase) {
    return std::ranges::any_of(phase.sweeps, [](const Sweep& sweep) {
      return !sweep.indivisible && needs_several_instructions(sweep);
    });
  });
}

std::vector<StepText> Kernel::texts() const {
  std::vector<StepText> texts;
  for (const Step& step : steps) texts.push_back(describe(step.stage, step.from, op));
  return texts;
}

std::string Kernel::name() const {
  const std::vector<StepText> all = texts();
  std::string name;
  for (std::size_t begin = 0, end = 0; begin < all.size(); begin = end) {
    while (end < all.size() && all[end].name == all[begin].name) ++end;
    name += (begin == 0 ? "" : " + ") + all[begin].name;
    if (end - begin > 1) name += fmt::format(" x{}", end - begin);
  }
  return name;
}

void Kernel::lower(Statements& out, MaskTracker& masks, const Shifts& shifts) const {
  const auto shift_at = [&](Bytes address) {
    if (address == steps.front().source) return shifts.source;
    return address == steps.back().target ? shifts.target : Expr{0};
  };
  for (const Step& step : steps) {
    out.push_back(comment(describe(step.stage, step.from, op).detail));
    lower_step(out, masks, step, &step == &steps.front(),
               {shift_at(step.source), shift_at(step.target)});
  }
}

}  // namespace vusim::plan
