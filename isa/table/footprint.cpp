#include "isa/table/footprint.h"

#include "isa/table/instruction_table.h"

namespace vusim {
namespace {

constexpr int kTransposeLanes = kTileSide * kTileSide;
constexpr int kOffsetBits = 32;

bool is_plainly_elementwise(Opcode opcode) {
  const Family family = family_of(opcode);
  return family == Family::Binary || family == Family::Unary || family == Family::WithScalar;
}

Repeats uniform_repeats(std::int64_t count, Lanes lanes) {
  return {lanes.empty() ? 0 : count, lanes, lanes};
}

Footprint packed_footprint(const Operand& operand, int lane_bits, Bytes repeat_stride,
                           const Repeats& repeats) {
  return {operand.space, lane_bits, operand.address, kBlockBytes, repeat_stride, repeats};
}

inline Footprint strided_footprint(const Operand& operand, const Repeats& repeats) {
  return {operand.space,
          bits_of(operand.type),
          operand.address,
          kBlockBytes * operand.block_stride,
          kBlockBytes * operand.repeat_stride,
          repeats};
}

// A result of Max or Min with its index counts as one lane.
Footprint result_footprint(const Op& op, Family family, Repeats repeats) {
  if (op.opcode == Opcode::WholeReduceSum && op.mode_as<SumTarget>() == SumTarget::Accumulator) {
    return {};
  }
  const Bytes unit = result_unit(op);
  const bool whole = family == Family::WholeReduce;
  const int group =
      family == Family::PairReduce ? 2 : lanes_per_repeat(op) / (whole ? 1 : kBlocksPerRepeat);
  repeats.body = repeats.body.grouped(group);
  repeats.tail = repeats.tail.grouped(group);
  const Operand& dst = op[Role::Dst];
  const int lane_bits = whole ? static_cast<int>(unit.count() * 8) : bits_of(dst.type);
  return packed_footprint(dst, lane_bits, unit * dst.repeat_stride, repeats);
}

Footprint transfer_footprint(const Op& op, Role role) {
  const Operand& operand = op[role];
  Bytes length{op.burst.bytes};
  if (length == Bytes{0}) return {};
  const bool in_ub = operand.space == Space::Ub;
  if (in_ub && role == Role::Dst) {
    const Bytes pads = size_of(element_type(op)) * (op.burst.left + op.burst.right);
    length = align_up(length + pads, kBlockBytes);
  }
  const Bytes gap{role == Role::Dst ? op.burst.dst_gap : op.burst.src_gap};
  const Bytes stride = (in_ub ? align_up(length, kBlockBytes) : length) + gap;
  return packed_footprint(operand, 8, stride,
                          uniform_repeats(op.repeat, Lanes::first(length.count())));
}

// Repeats of `lanes` that follow each other with no gap.
Footprint dense_footprint(const Operand& operand, int lane_bits, std::int64_t lanes,
                          std::int64_t repeats) {
  return packed_footprint(operand, lane_bits, Bytes{lanes * lane_bits / 8},
                          uniform_repeats(repeats, Lanes::first(lanes)));
}

Footprint compare_register_footprint(const Op& op, Role role) {
  const Operand place{.address = kCompareRegister.begin};
  Repeats repeats = repeats_of(op);
  if (family_of(op.opcode) == Family::RegisterMove) {
    return packed_footprint(place, bits_of(element_type(op)), Bytes{0}, repeats);
  }
  if (role == Role::Dst) repeats.body = repeats.tail = Lanes::first(kMaxLanes);
  return packed_footprint(place, 1, Bytes{0}, repeats);
}

Footprint bits_footprint(const Op& op, Role role, const Repeats& repeats) {
  const bool reused = role == Role::Bits && op.mode_as<SelectBits>() == SelectBits::Reuse;
  return packed_footprint(op[role], 1, Bytes{reused ? 0 : lanes_per_repeat(op) / 8}, repeats);
}

std::int64_t lanes_kept(int pattern, std::int64_t lanes) {
  constexpr int kPeriod = 4;
  std::int64_t kept = 0;
  for (int lane = 0; lane < kPeriod; ++lane) {
    if (pattern_keeps(pattern, lane)) kept += (lanes + kPeriod - 1 - lane) / kPeriod;
  }
  return kept;
}

Footprint vector_footprint(const Op& op, Role role) {
  if (is_scattered(op, role)) return {};
  const Operand& operand = op[role];
  const Family family = family_of(op.opcode);
  const Repeats repeats = repeats_of(op);
  const int bits = holds_elements(op.opcode, role) ? bits_of(operand.type) : kOffsetBits;
  const auto dense = [&](std::int64_t lanes) {
    return dense_footprint(operand, bits, lanes, repeats.count);
  };
  switch (family) {
    case Family::BlockReduce:
    case Family::WholeReduce:
    case Family::PairReduce:
      if (role == Role::Dst) return result_footprint(op, family, repeats);
      break;
    case Family::Compare:
    case Family::Select:
      if (!holds_elements(op.opcode, role)) return bits_footprint(op, role, repeats);
      break;
    case Family::Gather:
      if (role == Role::Dst) break;
      return packed_footprint(operand, bits, Bytes{lanes_per_repeat(op) * bits / 8}, repeats);
    case Family::Brcb:
    case Family::BlockGather:
      if (role != Role::Dst) return dense(kBlocksPerRepeat);
      break;
    case Family::Compact:
      if (role == Role::Dst) return dense(lanes_kept(op.mode, repeats.body.span()));
      if (role == Role::Src0) break;
      return packed_footprint(operand, 1, kBlockBytes * operand.repeat_stride, repeats);
    case Family::Sort:
    case Family::Merge:
      return dense(repeats.body.span() * (role == Role::Dst ? kRecordBytes.count() * 8 / bits : 1));
    default:
      break;
  }
  return strided_footprint(operand, repeats);
}

// Of the instructions whose repeat is not 256 bytes of elements.
int lanes_of_other_shapes(const Op& op, int usual) {
  switch (family_of(op.opcode)) {
    case Family::Transpose:
      return kTransposeLanes;
    case Family::ListTranspose:  // of bytes, it takes half of each block
      return std::min(usual * kListedBlocks / kBlocksPerRepeat, kTransposeLanes);
    case Family::Sort:
      return kSortLanes;
    case Family::Merge:
      return op[Role::Dst].repeat_stride;
    case Family::RegisterMove:
      return static_cast<int>(kCompareRegister.size() / size_of(element_type(op)));
    default:
      return usual;
  }
}

}  // namespace

int lanes_per_repeat(const Op& op) {
  int bits = bits_of(element_type(op));
  if (has_two_types(op.opcode)) bits = std::max(bits, bits_of(op[Role::Dst].type));
  // Widths are powers of two, and this is too hot for a division.
  const int lanes =
      static_cast<int>(kRepeatBytes.count() * 8) >> std::countr_zero(static_cast<unsigned>(bits));
  return works_in_blocks(op.opcode) ? lanes : lanes_of_other_shapes(op, lanes);
}

Repeats repeats_of(const Op& op) {
  const int lanes = lanes_per_repeat(op);
  if (op.opcode == Opcode::Transpose) return uniform_repeats(1, Lanes::first(lanes));
  const bool only_counts = family_of(op.opcode) == Family::Compact;
  if (!uses_mask(op.opcode) || (only_counts && op.mask_mode == MaskMode::Normal))
    return uniform_repeats(op.repeat, Lanes::first(lanes));
  if (op.mask_mode == MaskMode::Normal) {
    return uniform_repeats(op.repeat, Lanes::from_bits(op.mask, lanes));
  }
  const auto elements = static_cast<std::uint32_t>(op.mask.low);
  if (counts_per_repeat(op.opcode)) return uniform_repeats(op.repeat, Lanes::first(elements));
  if (elements <= static_cast<unsigned>(lanes)) return uniform_repeats(1, Lanes::first(elements));
  const std::int64_t count = ceil_div(elements, lanes);
  return {count, Lanes::first(lanes), Lanes::first(elements - (count - 1) * lanes)};
}

Bytes result_unit(const Op& op) {
  const Bytes element = size_of(element_type(op));
  const Family family = family_of(op.opcode);
  if (family == Family::BlockReduce) return element * kBlocksPerRepeat;
  if (family == Family::PairReduce) return kRepeatBytes / 2;
  const auto order = op.mode_as<ReduceOrder>();
  if (op.opcode == Opcode::WholeReduceSum || order == ReduceOrder::Value) return element;
  return order == ReduceOrder::Index ? size_of(DataType::U32) : element * 2;
}

ByteRange Footprint::scattered_extent() const {
  ByteRange extent{Bytes{INT64_MAX}, Bytes{INT64_MIN}};
  // Strides are never negative, and only the last repeat can be shorter than the others.
  for (const std::int64_t repeat : {std::int64_t{0}, repeats.count - 2, repeats.count - 1}) {
    if (repeat < 0) continue;
    for_each_run(repeat, [&](ByteRange run) {
      extent = {std::min(extent.begin, run.begin), std::max(extent.end, run.end)};
    });
  }
  return extent;
}

// Every pass calls this for every operand, so it is worth compiling as one piece.
[[gnu::flatten]] Footprint footprint_of(const Op& op, Role role) {
  if (is_plainly_elementwise(op.opcode) && has_operand(op.opcode, role))
    return strided_footprint(op[role], repeats_of(op));
  if (op.opcode == Opcode::Discard && role == Role::Dst) {
    const Lanes bytes = Lanes::first(static_cast<std::int64_t>(op.scalar));
    return packed_footprint(op[role], 8, Bytes{0}, uniform_repeats(1, bytes));
  }
  if (!has_operand(op.opcode, role)) {
    if (instruction(op.opcode).traits.compare_register != role) return {};
    return compare_register_footprint(op, role);
  }
  if (is_vector(op.opcode)) return vector_footprint(op, role);
  if (is_transfer(op.opcode)) return transfer_footprint(op, role);
  return packed_footprint(op[role], bits_of(op[role].type), Bytes{0},
                          uniform_repeats(1, Lanes::first(1)));
}

Footprints footprints_of(const Op& op) {
  const Family family = family_of(op.opcode);
  if (!is_plainly_elementwise(op.opcode)) {
    return {footprint_of(op, Role::Dst), footprint_of(op, Role::Src0), footprint_of(op, Role::Src1),
            footprint_of(op, Role::Bits)};
  }
  const Repeats repeats = repeats_of(op);
  return {strided_footprint(op[Role::Dst], repeats), strided_footprint(op[Role::Src0], repeats),
          family == Family::Binary ? strided_footprint(op[Role::Src1], repeats) : Footprint{},
          Footprint{}};
}

bool is_scattered(const Op& op, Role role) {
  switch (family_of(op.opcode)) {
    case Family::Gather:
    case Family::BlockGather:
      return role == Role::Src0;
    case Family::Compact:
      return role == Role::Dst && has_operand(op.opcode, Role::Bits);
    case Family::ListTranspose:
      return role == Role::Dst || role == Role::Src0;
    case Family::Merge:
      return role == Role::Src0 ||
             (role == Role::Dst && op.mode_as<MergeEnd>() == MergeEnd::FirstList);
    default:
      return false;
  }
}

Footprint footprint_of(const Op& op, const ListedOperand& listed) {
  Operand start{.address = listed.address};
  Bytes length = kRecordBytes * listed.records;
  Bytes stride = kRecordBytes * op[Role::Dst].repeat_stride;
  if (family_of(op.opcode) == Family::ListTranspose) {
    length = kBlockBytes;
    stride = kBlockBytes * op[listed.role].repeat_stride;
    // The hardware applies the stride before a lone repeat, too.
    if (op.repeat == 1) start.address += stride;
    if (size_of(element_type(op)) == Bytes{1}) {
      const auto high = op.mode_as<HighHalves>();
      length = kBlockBytes / 2;
      if (high == HighHalves::Both ||
          high == (listed.role == Role::Dst ? HighHalves::Dst : HighHalves::Src)) {
        start.address += length;
      }
    }
  }
  const DataType type = element_type(op);
  return packed_footprint(start, bits_of(type), stride,
                          uniform_repeats(op.repeat, Lanes::first(length / size_of(type))));
}

bool chooses_lanes(Opcode opcode) {
  const Family family = family_of(opcode);
  return family == Family::Select || family == Family::Gather ||
         (is_vector(opcode) && !works_in_blocks(opcode));
}

bool reads_destination(const Op& op) {
  if (is_transfer(op.opcode)) return op.mode_as<AtomicMode>() != AtomicMode::None;
  return instruction(op.opcode).traits.reads_dst;
}

}  // namespace vusim
