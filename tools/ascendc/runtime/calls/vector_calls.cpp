// The calls that are one vector instruction, with the mask writes that their form implies.
#include <fmt/core.h>

#include <algorithm>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "tools/ascendc/runtime/calls/call.h"
#include "vusim_ascendc/constants.h"

namespace vusim::abi {
namespace {

// The most repeats that keep the next instruction's bits on a block boundary.
constexpr std::int64_t kCompareRepeats = 252;
constexpr int kBitsPerByte = 8;

bool is_logic_of(Opcode opcode, const Local& dst, Bytes size) {
  return (opcode == Opcode::And || opcode == Opcode::Or) &&
         size_of(static_cast<DataType>(dst.type)) == size;
}

// The vendor's And and Or take other integers as 16-bit lanes, with the same count.
void as_16_bit_logic(Call& call, Op& op, const Extent& extent) {
  const int bits = bits_of(op[Role::Dst].type);
  if (!extent.counted) {
    call.note(Code::Unportable,
              fmt::format("the vendor's compiler refuses {} with a mask on 32-bit elements",
                          name_of(op.opcode)),
              "reinterpret the tensors as uint16_t and double the mask");
  } else if (bits == kBitsPerByte) {
    call.note(Code::Unportable,
              fmt::format("{} works on 16-bit lanes, so it covers twice these bytes, and the "
                          "vendor's debug build refuses it",
                          name_of(op.opcode)),
              "reinterpret the tensors as uint16_t and halve the count");
  } else {
    call.note(Code::Lossy,
              fmt::format("{} works on 16-bit lanes, so it covers half of these 32-bit elements",
                          name_of(op.opcode)),
              "reinterpret the tensors as uint16_t and double the count");
  }
  for (Operand& operand : op.operands) operand.type = DataType::U16;
}

Op build_op(Call& call, const VectorCall& request) {
  Op op = make_op(request.opcode);
  if (has_operand(op.opcode, Role::Dst)) op[Role::Dst] = call.operand(request.dst);
  if (has_operand(op.opcode, Role::Src0)) op[Role::Src0] = call.operand(request.src0);
  if (has_operand(op.opcode, Role::Src1)) op[Role::Src1] = call.operand(request.src1);
  if (has_operand(op.opcode, Role::Bits)) op[Role::Bits] = call.operand(request.bits);
  if (is_logic_of(op.opcode, request.dst.tensor, Bytes{4}) ||
      (is_logic_of(op.opcode, request.dst.tensor, Bytes{1}) && request.extent.counted)) {
    as_16_bit_logic(call, op, request.extent);
  }
  op.scalar = request.scalar;
  op.mode = static_cast<std::uint8_t>(request.mode);
  return op;
}

void issue_repeats(Call& call, Op op, std::int64_t repeats) {
  op.repeat = static_cast<std::uint8_t>(repeats);
  const bool ignored = call.launch().state().mask_mode == MaskMode::Counter &&
                       uses_mask(op.opcode) && !counts_per_repeat(op.opcode);
  if (op.repeat != repeats && !ignored) {
    call.note(Code::Range,
              fmt::format("the repeat count {} does not fit its 8 bits, so {} runs {} repeats",
                          repeats, name_of(op.opcode), op.repeat),
              fmt::format("split the work into calls of 0..{} repeats", kMaxRepeats));
  }
  call.issue(op);
}

// What most calls do: the count form in counter mode, the other under its mask, which stays.
void issue_plainly(Call& call, Op op, const Extent& extent) {
  if (!extent.counted) {
    if (extent.set_mask) call.set_mask(extent.mask);
    return issue_repeats(call, op, extent.repeat);
  }
  set_dense_strides(op);
  if (extent.set_mask) return call.issue_counted(op, extent.count);
  call.issue(op);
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

// Its mask argument is ignored, and the register stays as it was.
void issue_compare(Call& call, const Op& op, const Extent& extent) {
  if (size_of(op[Role::Dst].type) != Bytes{1}) {
    call.note(Code::Unportable,
              fmt::format("the vendor's Compare writes its bits to int8_t or uint8_t, not to {}",
                          name_of(op[Role::Dst].type)),
              "pass the tensor as ReinterpretCast<uint8_t>()");
  }
  extent.counted ? compare_counted(call, op, extent.count) : issue_repeats(call, op, extent.repeat);
}

void check_select(Call& call, const Op& op, const VectorCall& request) {
  constexpr TypeSet kBitTypes{DataType::U8, DataType::U16, DataType::U32, DataType::I64};
  const bool scalar_mode =
      op.mode_as<AscendC::SELMODE>() == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;
  if (scalar_mode != (op.opcode == Opcode::SelectScalar)) {
    call.note(Code::Range,
              scalar_mode
                  ? "with two source tensors and VSEL_TENSOR_SCALAR_MODE, Select writes nothing"
                  : "with a scalar and another mode than VSEL_TENSOR_SCALAR_MODE, Select takes the "
                    "scalar for its bits",
              scalar_mode ? "use VSEL_TENSOR_TENSOR_MODE" : "use VSEL_TENSOR_SCALAR_MODE");
  }
  if (request.by_register) return;
  if (!request.extent.set_mask && request.extent.mask.low == 0 && request.extent.mask.high == 0) {
    call.note(Code::Unportable,
              "the vendor's Select ignores isSetMask and writes its mask, which here turns every "
              "lane off",
              "pass the mask itself, or use the form that has no mask argument");
  }
  if (!kBitTypes.contains(op[Role::Bits].type)) {
    call.note(Code::Unportable,
              fmt::format("the vendor's Select takes its bits as unsigned integers, not as {}",
                          name_of(op[Role::Bits].type)),
              "pass the tensor as ReinterpretCast<uint8_t>()");
  }
}

// The vendor's loads the compare register first, and has barriers of its own for that.
void issue_select(Call& call, Op op, const VectorCall& request) {
  check_select(call, op, request);
  const bool reuses = op.opcode == Opcode::Select &&
                      op.mode_as<AscendC::SELMODE>() == AscendC::SELMODE::VSEL_CMPMASK_SPR;
  op.set_mode(reuses ? SelectBits::Reuse : SelectBits::Advance);
  if (request.by_register) return issue_repeats(call, op, request.extent.repeat);
  Call library = call.allowing(Code::RedundantBarrier);
  Extent extent = request.extent;
  extent.set_mask = true;
  library.barrier();
  issue_plainly(call, op, extent);
  if (extent.counted && op.opcode == Opcode::Select) library.barrier();
}

// Its count form is two calls of the other: the whole repeats, and then the rest.
void issue_gather(Call& call, Op op, const Extent& extent) {
  if (!extent.counted) return issue_plainly(call, op, extent);
  const std::int64_t lanes = lanes_in_repeat(op[Role::Dst]);
  const std::int64_t rest = extent.count % lanes;
  if (extent.count >= lanes) issue_plainly(call, op, masked(lanes, extent.count / lanes));
  for (const Role role : {Role::Dst, Role::Src1})
    op[role] = advanced(op[role], extent.count - rest);
  if (rest > 0) issue_plainly(call, op, masked(rest, 1));
}

}  // namespace

void issue_vector(const VectorCall& request, Caller at) {
  enter(at, [&](Call& call) {
    const Op op = build_op(call, request);
    switch (op.opcode) {
      case Opcode::Compare:
      case Opcode::CompareScalar:
        return issue_compare(call, op, request.extent);
      case Opcode::Select:
      case Opcode::SelectScalar:
        return issue_select(call, op, request);
      case Opcode::Gather:
        return issue_gather(call, op, request.extent);
      case Opcode::Brcb:
        call.reset_mask();
        [[fallthrough]];
      default:
        return issue_plainly(call, op, request.extent);
    }
  });
}

// Unlike the calls, `&` and `|` cover all of a tensor of 8- or 32-bit elements.
void assign(Opcode opcode, const Local& dst, const Local& src0, const Local& src1, Caller at) {
  VectorCall request{opcode, {}, {dst}, {src0}, {src1}};
  if (is_logic_of(opcode, dst, Bytes{4}) || is_logic_of(opcode, dst, Bytes{1})) {
    request.dst.tensor.type = request.src0.tensor.type = request.src1.tensor.type = Type::U16;
  }
  request.extent =
      counted(Bytes{dst.bytes} / size_of(static_cast<DataType>(request.dst.tensor.type)));
  issue_vector(request, at);
}

}  // namespace vusim::abi
