#include "isa/trace/trace_builder.h"

#include <fmt/core.h>

#include <algorithm>

#include <span>
#include "isa/table/instruction_table.h"
#include "isa/trace/deadlock.h"
#include "isa/trace/describe.h"
#include "isa/trace/encoding.h"

namespace vusim {
namespace {

constexpr std::size_t kMaxBuffers = static_cast<std::size_t>(BufferId::Raw);

Saturating flag_obeyed_by(const Op& op) {
  const Family family = family_of(op.opcode);
  const bool computes = family == Family::Binary || family == Family::WithScalar;
  if ((!computes && family != Family::Cast) || is_float(op[Role::Dst].type))
    return Saturating::Floats;
  return computes ? Saturating::Integers : Saturating::Casts;
}

void follow_control(CoreState& state, const Op& op) {
  switch (op.opcode) {
    case Opcode::SetMaskCount:
      state.mask_mode = MaskMode::Counter;
      break;
    case Opcode::SetMaskNorm:
      state.mask_mode = MaskMode::Normal;
      break;
    case Opcode::ResetMask:
      state.mask = {};
      break;
    case Opcode::SetVectorMask:
      if (op.mode_as<MaskForm>() == MaskForm::Registers) {
        state.mask = op.mask;
      } else if (state.mask_mode == MaskMode::Counter) {
        state.mask = {0, op.scalar};
      } else {
        state.mask = MaskBits::first(static_cast<std::int64_t>(op.scalar));
      }
      break;
    case Opcode::SetSaturationFlag:
      state.saturates.at(op.mode) = op.scalar != 0;
      return;
    default:
      return;
  }
  state.mask_site = op.site;
}

// The vendor documents the register only for a dense source in normal mode. A library call that
// sets counter mode itself answers for that.
bool fills_max_min_register(const Op& op) {
  const Operand& source = op[Role::Src0];
  return (op.mask_mode == MaskMode::Normal || op.mask_site == op.site) &&
         source.block_stride == 1 && (op.repeat <= 1 || source.repeat_stride == kBlocksPerRepeat);
}

}  // namespace

TraceBuilder::TraceBuilder(std::shared_ptr<const SiteTable> sites, CoreIndex cores)
    : cores_(cores), blocks_(cores) {
  trace_.sites = std::move(sites);
  trace_.cores.resize(cores);
}

BufferId TraceBuilder::add_buffer(Buffer buffer) {
  if (trace_.buffers.size() == kMaxBuffers) {
    findings_.report(Code::Limit, buffer.site, SiteId::None, [&] {
      return diagnose(Code::Limit, trace_[buffer.site],
                      fmt::format("a program may have {} buffers", kMaxBuffers),
                      "declare fewer, larger buffers");
    });
    return BufferId::Raw;
  }
  trace_.buffers.push_back(std::move(buffer));
  check_placement(trace_, findings_);
  return static_cast<BufferId>(trace_.buffers.size() - 1);
}

FrameId TraceBuilder::add_frame(Frame frame) {
  trace_.frames.push_back(frame);
  return static_cast<FrameId>(trace_.frames.size() - 1);
}

std::uint64_t TraceBuilder::add_expression(ScalarExpression expression) {
  trace_.expressions.push_back(std::move(expression));
  return trace_.expressions.size() - 1;
}

void TraceBuilder::attach(OperandList list, Op& op) {
  if (family_of(op.opcode) == Family::Merge) {
    std::int64_t records = 0;
    for (const ListedOperand& listed : list) records += listed.records;
    op[Role::Dst].repeat_stride = static_cast<std::uint16_t>(records);
  }
  // A loop issues the same few lists again and again.
  constexpr std::ptrdiff_t kRecent = 32;
  std::vector<OperandList>& lists = trace_.operand_lists;
  const auto recent = lists.end() - std::min(std::ssize(lists), kRecent);
  op.scalar = std::find(recent, lists.end(), list) - lists.begin();
  if (op.scalar == lists.size()) lists.push_back(std::move(list));
}

// A control instruction is stamped with the state that it leaves.
void TraceBuilder::stamp(Core& core, Op& op) {
  follow_control(core.state, op);
  op.mask = core.state.mask;
  op.mask_mode = core.state.mask_mode;
  op.mask_site = core.state.mask_site;
  op.saturate = core.state.saturates[static_cast<std::size_t>(flag_obeyed_by(op))];

  if (op.scalar_register != kNoRegister) {
    const std::uint64_t writes = core.writes_until_last[op.scalar_register];
    op.scalar = writes == 0 ? kNeverWritten : writes - 1;
  }
  for (const std::uint8_t result : op.result_registers) {
    if (result != kNoRegister) core.writes_until_last[result] = ++core.register_writes;
  }
  if (instruction(op.opcode).traits.latch == Latch::MaxMin && is_vector(op.opcode)) {
    core.spoilt_max_min = fills_max_min_register(op) ? SiteId::None : op.site;
  } else if (op.opcode == Opcode::SetDeqScale) {
    core.deq_scale = op.scalar;
    core.deq_scale_register = op.scalar_register;
  } else if (is_scaled_cast(op)) {
    op.scalar = core.deq_scale;
    op.scalar_register = core.deq_scale_register;
  }
}

void TraceBuilder::object(Code code, const IssuedOp& issued, Objection objection) {
  findings_.report(code, issued.op.site, SiteId::None, [&] {
    return diagnose(code, trace_, issued, std::move(objection.message), std::move(objection.fix));
  });
}

bool TraceBuilder::is_legal(const IssuedOp& issued) {
  std::optional<Objection> objection = find_encoding_fault(issued.op);
  if (!objection && has_operand_list(issued.op.opcode)) {
    objection = find_list_fault(issued.op, trace_.list_of(issued.op));
  }
  if (objection) {
    object(Code::Range, issued, std::move(*objection));
    return false;
  }
  if (std::optional<Objection> doubt = find_unportable(issued.op)) {
    object(Code::Unportable, issued, std::move(*doubt));
  }
  return !touches_memory(issued.op.opcode) || bounds_.check(trace_, issued, findings_);
}

bool TraceBuilder::issue(CoreIndex core, Op op, FrameId frame) {
  stamp(cores_[core], op);
  if (op.opcode == Opcode::GetReduceMaxMinCount && cores_[core].spoilt_max_min != SiteId::None) {
    object(Code::Range, {op, core, frame},
           {fmt::format("the chip does not fill this register in counter mode or from a strided "
                        "source, as the reduction at line {} has it",
                        trace_[cores_[core].spoilt_max_min].line),
            "reduce in normal mode with the default strides, or read the reduction's dst"});
    return false;
  }
  OpList& ops = trace_.cores[core];
  // What the list already holds has been found legal.
  if (!ops.push_if_known(op, frame)) {
    if (!is_legal({op, core, frame})) {
      // With no lanes on, the instructions under a refused mask add no errors of their own.
      if (op.opcode == Opcode::SetVectorMask) cores_[core].state.mask = {0, 0};
      return false;
    }
    ops.push_back(op, frame);
  }
  cores_[core].sequencer.push(trace_, {core, static_cast<std::uint32_t>(ops.size() - 1)});
  return true;
}

std::uint32_t TraceBuilder::common_phase() const {
  std::uint32_t phase = UINT32_MAX;
  for (const Core& core : std::span(cores_).first(blocks_)) {
    phase = std::min(phase, core.sequencer.phase());
  }
  return phase;
}

std::vector<OpRef> TraceBuilder::blocked_ops() const {
  const std::uint32_t last_phase = common_phase();
  std::vector<OpRef> blocked;
  for (CoreIndex core = 0; core < blocks_; ++core) {
    if (cores_[core].sequencer.phase() != last_phase) continue;
    for (const std::uint32_t index : cores_[core].sequencer.blocked()) {
      blocked.push_back({core, index});
    }
  }
  for (const Stretch& stretch : std::span(trace_.order).subspan(launch_start_)) {
    const OpRef last{stretch.core, stretch.end - 1};
    if (stretch.phase == last_phase && trace_[last].opcode == Opcode::SyncAll) {
      blocked.push_back(last);
    }
  }
  return blocked;
}

void TraceBuilder::issue_boundary(CoreIndex core, std::uint32_t phase) {
  Core fresh{.register_writes = cores_[core].register_writes};
  fresh.sequencer.skip_to(phase);
  cores_[core] = std::move(fresh);
  Op boundary = make_op(Opcode::SyncAll);
  boundary.set_mode(SyncScope::Launch);
  issue(core, boundary);
}

bool TraceBuilder::next_launch(CoreIndex blocks) {
  if (!blocked_ops().empty()) return false;
  const std::uint32_t phase = common_phase();
  for (auto core = static_cast<CoreIndex>(cores_.size()); core < blocks; ++core) {
    cores_.emplace_back();
    trace_.cores.emplace_back();
    for (const std::uint32_t earlier : boundaries_) issue_boundary(core, earlier);
  }
  if (blocks_ > 0) {
    boundaries_.push_back(phase);
    for (CoreIndex core = 0; core < cores_.size(); ++core) issue_boundary(core, phase);
  }
  blocks_ = blocks;
  launch_start_ = trace_.order.size();
  return true;
}

Trace TraceBuilder::finish() {
  std::vector<OpRef> blocked = blocked_ops();
  if (!std::ranges::is_sorted(trace_.order, {}, &Stretch::phase)) {
    std::ranges::stable_sort(trace_.order, {}, &Stretch::phase);
  }
  const std::uint32_t last_phase = common_phase();
  std::erase_if(trace_.order, [&](const Stretch& stretch) { return stretch.phase > last_phase; });
  if (!blocked.empty()) {
    findings_.report(Code::Deadlock, SiteId::None, SiteId::None,
                     [&] { return describe_deadlock(trace_, std::move(blocked), blocks_); });
  }
  return std::move(trace_);
}

}  // namespace vusim
