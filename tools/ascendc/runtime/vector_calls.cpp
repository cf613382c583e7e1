// The calls that are one vector instruction, with the mask writes that their form implies.
#include <fmt/core.h>

#include <algorithm>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "tools/ascendc/runtime/call.h"

namespace vusim::abi {
namespace {

// The most repeats that keep the next instruction's bits on a block boundary.
constexpr std::int64_t kCompareRepeats = 252;
constexpr int kBitsPerByte = 8;

Op build_op(Call& call, const VectorCall& request) {
  Op op = make_op(request.opcode);
  if (has_operand(op.opcode, Role::Dst)) op[Role::Dst] = call.operand(request.dst);
  if (has_operand(op.opcode, Role::Src0)) op[Role::Src0] = call.operand(request.src0);
  if (has_operand(op.opcode, Role::Src1)) op[Role::Src1] = call.operand(request.src1);
  if (has_operand(op.opcode, Role::Bits)) op[Role::Bits] = call.operand(request.bits);
  // The vendor's And and Or take wider integers as 16-bit lanes, with the same count or mask.
  if ((op.opcode == Opcode::And || op.opcode == Opcode::Or) &&
      size_of(element_type(op)) == Bytes{4}) {
    if (request.extent.counted) {
      call.note(Code::Lossy,
                fmt::format("{} works on 16-bit lanes, so it covers half of these 32-bit elements",
                            name_of(op.opcode)),
                "reinterpret the tensors as uint16_t and double the count");
    } else {
      call.note(Code::Unportable,
                fmt::format("the vendor's compiler refuses {} with a mask on 32-bit elements",
                            name_of(op.opcode)),
                "reinterpret the tensors as uint16_t and double the mask");
    }
    for (Operand& operand : op.operands) operand.type = DataType::U16;
  }
  op.scalar = request.scalar;
  op.mode = static_cast<std::uint8_t>(request.mode);
  return op;
}

// A Compare has no mask, so its count form runs whole repeats only.
void compare_counted(Call& call, Op op, std::int64_t count) {
  const std::int64_t lanes = lanes_per_repeat(op);
  if (count % lanes != 0) {
    call.note(Code::DroppedRemainder,
              fmt::format("Compare works on whole repeats, so {} of these {} elements are left out",
                          count % lanes, count),
              fmt::format("round the count up to a multiple of {}", lanes));
  }
  for (std::int64_t left = count / lanes; left > 0; left -= kCompareRepeats) {
    op.repeat = static_cast<std::uint32_t>(std::min(left, kCompareRepeats));
    call.issue(op);
    op[Role::Dst].address += Bytes{kCompareRepeats * lanes / kBitsPerByte};
    op[Role::Src0].address += kRepeatBytes * kCompareRepeats;
    op[Role::Src1].address += kRepeatBytes * kCompareRepeats;
  }
}

void issue_count_form(Call& call, Op op, const Extent& extent) {
  if (instruction(op.opcode).family == Family::Compare)
    return compare_counted(call, op, extent.count);
  set_dense_strides(op);
  if (extent.set_mask) return call.issue_counted(op, extent.count);
  call.issue(op);
}

void issue_repeat_form(Call& call, Op op, const Extent& extent) {
  if (extent.set_mask) call.set_mask(extent.mask);
  op.repeat = static_cast<std::uint8_t>(extent.repeat);
  const bool ignored = call.launch().state().mask_mode == MaskMode::Counter &&
                       uses_mask(op.opcode) && !counts_per_repeat(op.opcode);
  if (op.repeat != extent.repeat && !ignored) {
    call.note(Code::Range,
              fmt::format("the repeat count {} does not fit its 8 bits, so {} runs {} repeats",
                          extent.repeat, name_of(op.opcode), op.repeat),
              fmt::format("split the work into calls of 0..{} repeats", kMaxRepeats));
  }
  call.issue(op);
}

}  // namespace

void vector(const VectorCall& request, Caller at) {
  enter(at, [&](Call& call) {
    const Op op = build_op(call, request);
    if (request.extent.counted) return issue_count_form(call, op, request.extent);
    issue_repeat_form(call, op, request.extent);
  });
}

void require_apart(const Local& dst, const Local& src, std::int64_t count, Caller at) {
  enter(at, [&](Call& call) {
    const auto range = [&](const Local& view) {
      const Operand first = call.operand(view);
      return ByteRange{first.address, advanced(first, count).address};
    };
    if (count == 0 || !range(dst).overlaps(range(src))) return;
    call.note(Code::Overlap, "this call works in its destination, which may not overlap a source",
              "write the result to another buffer");
  });
}

}  // namespace vusim::abi
