#include "isa/trace/encoding.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "isa/trace/describe.h"

namespace vusim {
namespace {

using MaybeObjection = std::optional<Objection>;

constexpr std::uint64_t kMaxCount = 0xFFFF'FFFF;
constexpr TypeSet kAtomicTypes{DataType::F16, DataType::F32, DataType::Bf16,
                               DataType::I8,  DataType::I16, DataType::I32};

template <class Accepts>
std::string list_types(Accepts accepts) {
  std::string list;
  for (const DataType type : kDataTypes) {
    if (accepts(type)) list += fmt::format("{}{}", list.empty() ? "" : ", ", name_of(type));
  }
  return list;
}

Objection unsupported_type(std::string_view what, DataType type, TypeSet supported) {
  return {fmt::format("{} does not support {}", what, name_of(type)),
          "use one of " + list_types([&](DataType other) { return supported.contains(other); })};
}

bool takes_whole_bytes(const Repeats& repeats) {
  const auto in_pairs = [](const Lanes& lanes) {
    return lanes.grouped(2).count() * 2 == lanes.count();
  };
  return repeats.count == 0 || (in_pairs(repeats.body) && in_pairs(repeats.tail));
}

MaybeObjection check_cast(const Op& op) {
  const DataType to = op[Role::Dst].type;
  const DataType from = op[Role::Src0].type;
  const std::vector<RoundMode> modes = cast_modes(to, from);
  if (modes.empty()) {
    const auto reachable = [&](DataType type) { return !cast_modes(type, from).empty(); };
    return Objection{
        fmt::format("the chip has no Cast from {} to {}", name_of(from), name_of(to)),
        fmt::format("go in two steps; {} casts to {}", name_of(from), list_types(reachable))};
  }
  if ((to == DataType::I4 || from == DataType::I4) && !takes_whole_bytes(repeats_of(op))) {
    return Objection{"two i4 elements share a byte, and this Cast has only one of them active",
                     "use an even count, or a mask whose bits are equal in pairs"};
  }
  if (std::ranges::find(modes, op.mode_as<RoundMode>()) != modes.end()) return std::nullopt;
  const std::span<const std::string_view> names = instruction(op.opcode).keys.back().choices;
  std::string fix = "use one of";
  for (const RoundMode mode : modes) fix += fmt::format(" round={}", names[static_cast<int>(mode)]);
  return Objection{fmt::format("a Cast from {} to {} has no round={}", name_of(from), name_of(to),
                               names[op.mode]),
                   fix};
}

MaybeObjection check_vector_operands(const Op& op, const Instruction& row) {
  const DataType type = element_type(op);
  for (const Argument argument : row.arguments) {
    if (argument > Argument::Bits) continue;
    const auto role = static_cast<Role>(argument);
    if (op[role].space != Space::Ub) {
      return Objection{fmt::format("{} of {} is in gm, which the vector unit cannot reach",
                                   name_of(op.opcode, role), row.name),
                       "move the data through ub with DataCopy"};
    }
    if (op[role].type == type || !holds_elements(op.opcode, role)) continue;
    const bool may_differ = role == Role::Dst && has_two_types(op.opcode) &&
                            (op.opcode == Opcode::Cast || op[role].type == DataType::F32);
    if (may_differ) continue;
    return Objection{
        fmt::format("{} works on {} here, but its {} is {}", row.name, name_of(type),
                    name_of(op.opcode, role), name_of(op[role].type)),
        fmt::format("Cast first, or reinterpret the bits with {}.{}", row.name, name_of(type))};
  }
  return std::nullopt;
}

MaybeObjection check_vector(const Op& op, const Instruction& row) {
  if (auto objection = check_vector_operands(op, row)) return objection;
  const DataType type = element_type(op);
  if (op.mask_mode == MaskMode::Counter && op.mask.low > kMaxCount && uses_mask(op.opcode)) {
    return Objection{fmt::format("in counter mode the mask {:#x} is read as a count, which must be "
                                 "below 2^32",
                                 op.mask.low),
                     "set the count with SetVectorMask after SetMaskCount"};
  }
  if (op[Role::Dst].block_stride == 0 && !is_reduction(op.opcode) &&
      row.family != Family::Compare && row.family != Family::ListTranspose &&
      repeats_of(op).body.span() * bits_of(op[Role::Dst].type) > kBlockBytes.count() * 8) {
    return Objection{"dst_blk=0 writes all blocks of a repeat to one place, which is undefined",
                     "use a dst_blk of 1 or more"};
  }
  if (op.opcode == Opcode::Cast) return check_cast(op);
  if (op.opcode == Opcode::Gather && op[Role::Dst].block_stride != 1) {
    return Objection{"the chip's Gather has no block stride",
                     "remove dst_blk, and spread the blocks afterwards with Copy"};
  }
  if (op.opcode == Opcode::GatherMaskFixed && op.mode == 0) {
    return Objection{"GatherMask has no pattern 0",
                     fmt::format("use one of 1..{}", kEveryLanePattern)};
  }
  if (row.family == Family::Compare && type == DataType::I32 &&
      op.mode_as<CompareMode>() != CompareMode::Eq) {
    return Objection{"i32 elements can be compared only for equality",
                     "use mode=eq, or Cast to f32 first"};
  }
  const bool shifts = op.opcode == Opcode::ShiftLeft || op.opcode == Opcode::ShiftRight;
  if (shifts && op.scalar_register == kNoRegister &&
      op.scalar > static_cast<unsigned>(bits_of(type))) {
    return Objection{fmt::format("{} cannot be shifted by {}", name_of(type),
                                 decode_integer(DataType::I32, op.scalar)),
                     fmt::format("use a count in 0..{}", bits_of(type))};
  }
  return std::nullopt;
}

MaybeObjection check_whole_blocks(const Op& op, std::string_view key, std::uint32_t bytes) {
  if (bytes % kBlockBytes.count() == 0) return std::nullopt;
  return Objection{fmt::format("{}={} is not a whole number of 32-byte blocks", key, bytes),
                   op.opcode == Opcode::DataCopy
                       ? "use a multiple of 32, or DataCopyPad, which moves any length"
                       : "use a multiple of 32: gaps in ub count whole blocks"};
}

MaybeObjection check_padding(const Op& op) {
  const Bytes element = size_of(element_type(op));
  const int widest = std::max(op.burst.left, op.burst.right);
  if (op[Role::Src0].space == op[Role::Dst].space) {
    return Objection{"DataCopyPad moves data only between gm and ub",
                     "within ub use DataCopy or Copy"};
  }
  if (op.burst.bytes % element.count() != 0) {
    return Objection{fmt::format("bytes={} is not a whole number of {} elements", op.burst.bytes,
                                 name_of(element_type(op))),
                     fmt::format("use a multiple of {}", element.count())};
  }
  if (widest > 0 && op[Role::Dst].space == Space::Gm) {
    return Objection{"a copy into gm has no pads", "remove left= and right="};
  }
  if (element == size_of(DataType::I64) && op.burst.has_pad_value && widest > 0 &&
      op.scalar_register == kNoRegister && op.scalar != 0) {
    return Objection{"64-bit elements are copied as 32-bit words, so their pads can only be 0",
                     "pad with 0, and write the value into the pads afterwards"};
  }
  if (element * widest > kBlockBytes) {
    return Objection{fmt::format("a pad of {} elements is longer than a block", widest),
                     fmt::format("keep left and right in 0..{}", kBlockBytes / element)};
  }
  return std::nullopt;
}

MaybeObjection check_transfer(const Op& op) {
  const bool from_gm = op[Role::Src0].space == Space::Gm;
  const bool to_gm = op[Role::Dst].space == Space::Gm;
  const bool any_length = op.opcode == Opcode::DataCopyPad;
  if (from_gm && to_gm)
    return Objection{"no pipe copies from gm to gm", "copy through a ub buffer"};
  if (op.mode_as<AtomicMode>() != AtomicMode::None) {
    if (!to_gm) return Objection{"only a copy into gm can be atomic", "remove atomic="};
    if (!kAtomicTypes.contains(element_type(op))) {
      return unsupported_type("an atomic copy", element_type(op), kAtomicTypes);
    }
  }
  auto objection = any_length ? check_padding(op) : check_whole_blocks(op, "bytes", op.burst.bytes);
  if (!objection && !(any_length && from_gm)) {
    objection = check_whole_blocks(op, "src_gap", op.burst.src_gap);
  }
  if (!objection && !(any_length && to_gm)) {
    objection = check_whole_blocks(op, "dst_gap", op.burst.dst_gap);
  }
  return objection;
}

MaybeObjection check_mask_length(const Op& op) {
  const auto length = static_cast<std::int64_t>(op.scalar);
  if (op.mask_mode == MaskMode::Counter && op.scalar > kMaxCount) {
    return Objection{fmt::format("{} is not a count that the mask can hold", length),
                     fmt::format("use a count in 0..{}", kMaxCount)};
  }
  if (op.mask_mode == MaskMode::Normal && op.scalar > kMaxLanes) {
    return Objection{
        fmt::format("in normal mode the mask counts the lanes of one repeat, 0..{}, and not {}",
                    kMaxLanes, length),
        "to count all elements, issue SetMaskCount first"};
  }
  return std::nullopt;
}

MaybeObjection check_sync(const Op& op) {
  if (op.opcode == Opcode::PipeBarrier && op.barrier == Pipe::S) {
    return Objection{"there is no barrier on S", "remove it: S completes its work in order"};
  }
  if (op.opcode != Opcode::SetFlag && op.opcode != Opcode::WaitFlag) return std::nullopt;
  if (op.flag.from == op.flag.to || op.flag.from == Pipe::All || op.flag.to == Pipe::All) {
    return Objection{"a flag joins two different pipes", "within one pipe use PipeBarrier"};
  }
  if (op.flag.id >= kFlagIds) {
    return Objection{fmt::format("there is no flag id {}", op.flag.id),
                     fmt::format("use an id in 0..{}", kFlagIds - 1)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Objection> find_unportable(const Op& op) {
  if (!is_vector(op.opcode)) return std::nullopt;
  const Instruction& row = instruction(op.opcode);
  const DataType type = element_type(op);
  if (row.traits.unportable.contains(type)) {
    const auto portable = [&](DataType other) {
      return row.types.contains(other) && !row.traits.unportable.contains(other);
    };
    return Objection{fmt::format("the vendor's {} does not take {}", row.name, name_of(type)),
                     "use one of " + list_types(portable)};
  }
  if (op.mask_mode != MaskMode::Normal || !works_in_blocks(op.opcode) || !uses_mask(op.opcode)) {
    return std::nullopt;
  }
  // All lanes on is the state that a program starts in, whatever its types.
  const Lanes on = Lanes::from_bits(op.mask, kMaxLanes);
  const int lanes = lanes_per_repeat(op);
  if (!on.continuous() || on.span() <= lanes || on.span() == kMaxLanes) return std::nullopt;
  return Objection{
      fmt::format("the mask has {} lanes on, but a repeat of this {} has only {}", on.span(),
                  row.name, lanes),
      fmt::format("keep the mask in 0..{}, and use repeat or counter mode for more", lanes)};
}

std::optional<Objection> find_list_fault(const Op& op, const OperandList& list) {
  if (family_of(op.opcode) != Family::Merge) return std::nullopt;
  for (const ListedOperand& listed : list) {
    if (listed.records <= kMostListRecords) continue;
    return Objection{fmt::format("a list of MrgSort holds at most {} records, and not {}",
                                 kMostListRecords, listed.records),
                     "merge it in parts, with stop=1"};
  }
  if (op.repeat <= 1 || merge_can_repeat(op, list)) return std::nullopt;
  return Objection{
      "MrgSort repeats only on four lists of one length that follow each other, "
      "and without stop=1",
      "issue one MrgSort for each group of lists"};
}

bool merge_can_repeat(const Op& op, const OperandList& list) {
  const auto breaks_the_row = [](const ListedOperand& a, const ListedOperand& b) {
    return a.records != b.records || a.address + kRecordBytes * a.records != b.address;
  };
  return list.size() == kMostMergedLists && op.mode_as<MergeEnd>() == MergeEnd::AllLists &&
         std::ranges::adjacent_find(list, breaks_the_row) == list.end();
}

std::optional<Objection> find_encoding_fault(const Op& op) {
  if (is_sync(op.opcode)) return check_sync(op);
  if (op.opcode == Opcode::SetVectorMask && op.mode_as<MaskForm>() == MaskForm::Length) {
    return check_mask_length(op);
  }
  const Instruction& row = instruction(op.opcode);
  if (!row.types.empty() && !row.types.contains(element_type(op))) {
    return unsupported_type(row.name, element_type(op), row.types);
  }
  for (const Key& key : row.keys) {
    const std::int64_t value = get_field(op, key.field);
    if (key.field == Field::PadValue || (value >= 0 && value <= key.max)) continue;
    return Objection{
        fmt::format("{}={} does not fit its field, which holds 0..{}", key.name, value, key.max),
        "split the work over several instructions"};
  }
  if (is_vector(op.opcode)) return check_vector(op, row);
  return is_transfer(op.opcode) ? check_transfer(op) : std::nullopt;
}

}  // namespace vusim
