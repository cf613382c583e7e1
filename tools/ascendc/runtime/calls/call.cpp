#include "tools/ascendc/runtime/calls/call.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "tools/ascendc/runtime/calls/compare_register.h"
#include "tools/ascendc/runtime/calls/queues.h"

namespace vusim::abi {

Op vector_op(Opcode opcode, const Operand& dst, const Operand& src0, const Operand& src1,
             std::int64_t repeat) {
  Op op = make_op(opcode);
  op[Role::Dst] = dst;
  op[Role::Src0] = src0;
  op[Role::Src1] = src1;
  op.repeat = static_cast<std::uint32_t>(repeat);
  return op;
}

Op scalar_op(Opcode opcode, const Operand& dst, const Operand& src, double scalar,
             std::int64_t repeat) {
  Op op = vector_op(opcode, dst, src, {}, repeat);
  op.scalar = encode(dst.type, scalar);
  return op;
}

Op reduction_op(Opcode opcode, const Operand& dst, const Operand& src, std::int64_t repeat,
                ReduceOrder order) {
  Op op = vector_op(opcode, with_strides(dst, 1, 1), src, {}, repeat);
  if (opcode == Opcode::WholeReduceMax || opcode == Opcode::WholeReduceMin) op.set_mode(order);
  return op;
}

Launch& calling_launch(Caller at) {
  if (Launch* launch = Launch::current()) return *launch;
  Session::instance().quit(
      {diagnose(Code::Range, read_site(at), "this call belongs in a kernel, but the host makes it",
                "launch the kernel with <<<...>>> or ICPU_RUN_KF")});
}

Call::Call(Launch& launch, Caller at) : launch_(launch), site_(launch.sites().find(at)) {
  block().last_site = site_;
}

Operand Call::operand(const Local& view) {
  if (view.buffer == kNone) {
    fail(Code::OutOfBounds, "a LocalTensor of this call was never given memory",
         "get it from AllocTensor, DeQue, Get or an allocator first");
  }
  return {.address = Bytes{view.address},
          .buffer = static_cast<BufferId>(view.buffer),
          .type = static_cast<DataType>(view.type)};
}

Operand Call::operand(const Strided& view) {
  constexpr std::int64_t kWidest = std::numeric_limits<std::uint16_t>::max();
  for (const std::int64_t stride : {view.block, view.repeat}) {
    if (stride >= 0 && stride <= kWidest) continue;
    fail(Code::Range,
         fmt::format("the stride {} does not fit its field, which holds 0..{}", stride, kWidest),
         "split the work over several calls");
  }
  return with_strides(operand(view.tensor), view.block, view.repeat);
}

ByteRange Call::spare_range() {
  // The vendor's library takes it from the reserved area too, all but a message at the very end.
  constexpr Bytes kEnd = kUbBytes - Bytes{64};
  return {std::min(std::max(block().pools[kPipePool].next, block().placed_end), kEnd), kEnd};
}

Local Call::spare_memory(Type type) {
  const ByteRange spare = spare_range();
  block().spare_fill.reset();
  if (spare.begin == spare.end) {
    fail(Code::UbOverflow, "this call needs scratch memory, and the buffers leave none",
         fmt::format("pass it a scratch tensor, or keep the buffers below byte {}",
                     spare.end.count()));
  }
  return {spare.begin.count(), spare.size().count(), static_cast<std::int32_t>(BufferId::Raw),
          kNone, type};
}

Local Call::scratch(const Local& given, Type type) {
  Local view = given.buffer == kNone ? spare_memory(type) : given;
  view.type = type;
  return view;
}

bool Call::issue(Op op) {
  op.site = site_;
  if (is_vector(op.opcode)) follow_compare_register(*this, op);
  settle_discards(*this, op);
  if ((is_vector(op.opcode) && !is_reduction(op.opcode)) || op[Role::Src0].space == Space::Gm) {
    for (const Role role : {Role::Src0, Role::Src1}) tolerate_surplus(op, role);
  }
  if (op.opcode == Opcode::GatherMask) tolerate_surplus(op, Role::Bits);
  if (op[Role::Dst].space == Space::Gm) tolerate_surplus(op, Role::Dst);
  return launch_.issue(op);
}

// Kernels that ship do go beyond a buffer: an elementwise call reads whole repeats and ignores the
// surplus, or a copy is rounded up into the allocator's padding. The chip allows both.
void Call::tolerate_surplus(Op& op, Role role) {
  Operand& operand = op[role];
  if (operand.buffer == BufferId::Raw || op.opcode == Opcode::GetValue ||
      op.opcode == Opcode::SetValue)
    return;
  op.mask = launch_.state().mask;
  op.mask_mode = launch_.state().mask_mode;
  if (is_vector(op.opcode) && op.mask_mode == MaskMode::Counter &&
      op.mask.low > std::uint64_t{kUbBytes.count()})
    return;
  const ByteRange reach = footprint_of(op, role).extent();
  const Buffer& buffer = launch_.trace()[operand.buffer];
  const Bytes limit = operand.space == Space::Ub ? kUbBytes : padded_end(buffer.bytes.end);
  if (reach.end <= buffer.bytes.end || reach.end > limit || !buffer.bytes.overlaps(reach) ||
      reach.begin < buffer.bytes.begin) {
    return;
  }
  recording().note(Code::OutOfBounds, site_, [&] {
    const bool writes = role == Role::Dst;
    Diagnostic warning =
        finding(Code::OutOfBounds,
                fmt::format("{} {} {} bytes past the end of {}, which is harmless only if {}",
                            name_of(op.opcode), writes ? "writes" : "reads",
                            (reach.end - buffer.bytes.end).count(), buffer.name,
                            writes ? "the allocator's padding is there, and no other tensor"
                                   : "nothing uses what comes of them"),
                fmt::format("give {} {} bytes, or {} less", buffer.name,
                            (reach.end - buffer.bytes.begin).count(), writes ? "write" : "read"));
    warning.severity = Severity::Warning;
    return warning;
  });
  operand.buffer = BufferId::Raw;
}

void Call::fail_unsupported(std::string_view interface) {
  fail(Code::Limit, fmt::format("vusim does not support {}", interface),
       "see docs/ascend-c.md for the interfaces that it has");
}

void Call::set_mode(MaskMode mode) {
  issue(make_op(mode == MaskMode::Counter ? Opcode::SetMaskCount : Opcode::SetMaskNorm));
}

void Call::set_mask(MaskBits bits) {
  Op op = make_op(Opcode::SetVectorMask);
  op.set_mode(MaskForm::Registers);
  op.mask = bits;
  issue(op);
}

void Call::set_length(std::int64_t length) {
  Op op = make_op(Opcode::SetVectorMask);
  op.scalar = static_cast<std::uint64_t>(length);
  issue(op);
}

void Call::set_mask(const Mask& mask) {
  if (mask.bitwise) return set_mask(MaskBits{mask.high, mask.low});
  const auto lanes = static_cast<std::int32_t>(mask.low);  // as the vendor's library narrows it
  if (lanes < 0) {
    fail(Code::Range, fmt::format("a mask of {} lanes is undefined", lanes),
         fmt::format("use a mask in 0..{}", kMaxLanes));
  }
  if (launch_.state().mask_mode == MaskMode::Normal) {
    if (lanes > kMaxLanes) {
      note(Code::Unportable,
           fmt::format("a mask counts the lanes of one repeat, at most {}, and not {}", kMaxLanes,
                       lanes),
           "to work on that many elements, use the call's count form or more repeats");
    }
    return set_length(std::min(lanes, kMaxLanes));
  }
  if (lanes > 1) {
    note(Code::Lossy,
         fmt::format("the mask {0} is expanded to bits even in counter mode, so the count becomes "
                     "2^{0} - 1",
                     std::min(lanes, 64)),
         "set the count with SetVectorMask<T, MaskMode::COUNTER>(n), and pass isSetMask = false");
  }
  set_mask(MaskBits::first(lanes));
}

void Call::reset_mask() { issue(make_op(Opcode::ResetMask)); }

void Call::restore_mask() {
  set_mode(MaskMode::Normal);
  reset_mask();
}

void Call::issue_counted(const Op& op, std::int64_t count) {
  set_mode(MaskMode::Counter);
  set_length(count);
  issue(op);
  restore_mask();
}

void Call::barrier(Pipe pipe) {
  Op op = make_op(Opcode::PipeBarrier);
  op.barrier = pipe;
  issue(op);
}

void Call::issue_flag(Opcode opcode, Flag flag) {
  Op op = make_op(opcode);
  op.flag = flag;
  issue(op);
}

Flag Call::free_flag(Pipe from, Pipe to) {
  for (std::uint8_t id = 0; id < kFlagIds; ++id) {
    if (!block().ids_taken[index_of(Flag{from, to, id})]) return {from, to, id};
  }
  fail(Code::QueueMisuse,
       fmt::format("all {} event ids of {}_{} are taken", kFlagIds, name_of(from), name_of(to)),
       "merge queue buffers, call FreeAllEvent on queues that are done, or call ReleaseEventID");
}

void Call::flag_pair(Pipe from, Pipe to) {
  const Flag flag = free_flag(from, to);
  issue_flag(Opcode::SetFlag, flag);
  issue_flag(Opcode::WaitFlag, flag);
}

void Call::begin_scalar_stand_in(const char* interface) {
  recording().note_stand_in(interface);
  allow(Code::Uninitialised);
  flag_pair(Pipe::V, Pipe::S);
}

ElementBits Call::load(const Operand& element, Register into) {
  Op op = vector_op(Opcode::GetValue, {}, element);
  op.result_registers[0] = static_cast<std::uint8_t>(into);
  return issue(op) ? launch_.machine().last_read(launch_.core()) : 0;
}

ElementBits Call::load_accumulator(DataType type, Register into) {
  Op op = vector_op(Opcode::GetAccVal, {}, {.type = type});
  op.result_registers[0] = static_cast<std::uint8_t>(into);
  return issue(op) ? launch_.machine().last_read(launch_.core()) : 0;
}

void Call::store(const Operand& element, Register from) {
  Op op = vector_op(Opcode::SetValue, element, {});
  op.scalar_register = static_cast<std::uint8_t>(from);
  issue(op);
}

void Call::store_bits(const Operand& element, ElementBits bits) {
  Op op = vector_op(Opcode::SetValue, element, {});
  op.scalar = bits & low_bits(bits_of(element.type));
  issue(op);
}

}  // namespace vusim::abi
