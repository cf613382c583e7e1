#include "tools/cuda/serve/decode.h"

#include "tools/cuda/serve/instruction_table.h"

namespace vusim::reference {
namespace {

constexpr uint64_t kMaxRepeat = 255;
constexpr uint64_t kMaxPattern = 7;
constexpr uint64_t kMaxCount = uint64_t{1} << 26;
constexpr uint64_t kMaxBursts = 4095;
constexpr uint64_t kMaxBurstBytes = (uint64_t{1} << 21) - 1;
constexpr uint64_t kMaxGapBytes = uint64_t{UINT32_MAX} * kBlockBytes;

constexpr Named<MaskMode> kMaskModes[] = {{"normal", MaskMode::Normal},
                                          {"counter", MaskMode::Counter}};
constexpr Named<Order> kOrders[] = {{"value_index", Order::ValueIndex},
                                    {"index_value", Order::IndexValue},
                                    {"value", Order::Value},
                                    {"index", Order::Index}};
constexpr Named<Round> kRounds[] = {
    {"none", Round::None},  {"rint", Round::Rint},   {"floor", Round::Floor}, {"ceil", Round::Ceil},
    {"round", Round::Away}, {"trunc", Round::Trunc}, {"odd", Round::Odd}};
constexpr Named<Comparison> kComparisons[] = {{"lt", Comparison::Lt}, {"le", Comparison::Le},
                                              {"gt", Comparison::Gt}, {"ge", Comparison::Ge},
                                              {"eq", Comparison::Eq}, {"ne", Comparison::Ne}};
constexpr Named<HighHalf> kHighHalves[] = {{"none", HighHalf::None},
                                           {"src", HighHalf::Src},
                                           {"dst", HighHalf::Dst},
                                           {"both", HighHalf::Both}};
constexpr Named<Operation> kAtomics[] = {{"none", Operation::Copy},
                                         {"add", Operation::Add},
                                         {"max", Operation::Max},
                                         {"min", Operation::Min}};

bool is_reduction(Family family) {
  return family == Family::PairReduce || family == Family::BlockReduce ||
         family == Family::WholeReduce;
}

bool is_transfer(Family family) {
  return family == Family::DataCopy || family == Family::DataCopyPad;
}

bool is_sort(Family family) { return family == Family::Sort32 || family == Family::MrgSort; }

bool is_masked(Family family) {
  return family == Family::Elementwise || family == Family::CompareToRegister ||
         family == Family::GatherMask || is_reduction(family);
}

bool has_repeats(Family family) {
  return is_masked(family) || is_sort(family) || family == Family::Compare ||
         family == Family::Brcb || family == Family::Gatherb || family == Family::TransData;
}

Operand take_operand(Statement& statement, std::string_view key, bool needed) {
  if (!needed) {
    statement.take(key);
    return {};
  }
  const std::string_view text = statement.require(key);
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() != 3 && parts.size() != 5) {
    fail("an operand is SPACE:ADDRESS:TYPE[:BLOCK_STRIDE:REPEAT_STRIDE], not " + in_quotes(text));
  }
  Operand operand;
  operand.present = true;
  operand.space = parse_space(parts[0]);
  operand.address = parse_unsigned(parts[1], kGmBytes, "an address");
  operand.type = parse_type(parts[2]);
  if (parts.size() == 5) {
    operand.block_stride = static_cast<uint16_t>(parse_unsigned(parts[3], UINT16_MAX, "a stride"));
    operand.repeat_stride = static_cast<uint16_t>(parse_unsigned(parts[4], UINT16_MAX, "a stride"));
  }
  return operand;
}

void take_modes(Statement& statement, Instruction& in) {
  in.repeat = static_cast<uint32_t>(statement.take_unsigned("repeat", 1, UINT32_MAX));
  in.mask_mode = statement.take_named("mask_mode", kMaskModes);
  in.mask_hi = statement.take_unsigned("mask_hi", UINT64_MAX);
  in.mask_lo = statement.take_unsigned("mask_lo", UINT64_MAX);
  in.saturate = statement.take_flag("saturate");
  in.wrap = statement.take_flag("wrap");
  in.scalar = statement.take_unsigned("scalar", 0);
  in.order = statement.take_named("order", kOrders);
  in.accumulate = statement.take_flag("accumulate") && in.family == Family::WholeReduce &&
                  in.operation == Operation::Add;
  in.round = statement.take_named("round", kRounds);
  in.round_shift = statement.take_flag("round_shift");
  in.comparison = statement.take_named("compare", kComparisons);
  in.reuse_bits = statement.take_flag("reuse_bits");
  in.gather_base = static_cast<uint32_t>(statement.take_unsigned("base", 0, UINT32_MAX));
  in.pattern = static_cast<uint8_t>(statement.take_unsigned("pattern", 0, kMaxPattern));
  in.high = statement.take_named("high", kHighHalves);
  in.stop = statement.take_flag("stop");
}

// Returns how many numbers it put into `items`.
size_t take_list(Statement& statement, std::string_view key, size_t fewest, size_t most,
                 uint64_t highest, uint32_t* items) {
  const std::vector<std::string_view> parts = split(statement.require(key), ',');
  if (parts.size() < fewest || parts.size() > most) {
    fail(std::string(key) + " must hold " + std::to_string(fewest) +
         (fewest == most ? "" : " to " + std::to_string(most)) + " numbers, not " +
         std::to_string(parts.size()));
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    items[i] =
        static_cast<uint32_t>(parse_unsigned(parts[i], highest, "an item of " + std::string(key)));
  }
  return parts.size();
}

void take_lists(Statement& statement, Instruction& in, std::vector<AddressLists>& all) {
  if (in.family == Family::TransData || in.family == Family::MrgSort) {
    in.lists = static_cast<uint32_t>(all.size());
    AddressLists& lists = all.emplace_back();
    if (in.family == Family::TransData) {
      take_list(statement, "dst_list", kListedBlocks, kListedBlocks, UINT32_MAX, lists.dst);
      take_list(statement, "src_list", kListedBlocks, kListedBlocks, UINT32_MAX, lists.src);
    } else {
      const size_t count = take_list(statement, "src_list", 2, kMergedLists, UINT32_MAX, lists.src);
      take_list(statement, "lengths", count, count, UINT16_MAX, lists.lengths);
    }
  }
  for (const char* unused : {"dst_list", "src_list", "lengths"}) statement.take(unused);
}

void take_transfer(Statement& statement, Instruction& in) {
  Transfer& transfer = in.transfer;
  transfer.bytes = static_cast<uint32_t>(statement.take_unsigned("bytes", 0, kMaxBurstBytes));
  transfer.bursts = static_cast<uint16_t>(statement.take_unsigned("bursts", 1, kMaxBursts));
  transfer.src_gap = statement.take_unsigned("src_gap", 0, kMaxGapBytes);
  transfer.dst_gap = statement.take_unsigned("dst_gap", 0, kMaxGapBytes);
  transfer.left = static_cast<uint8_t>(statement.take_unsigned("left", 0, kBlockBytes));
  transfer.right = static_cast<uint8_t>(statement.take_unsigned("right", 0, kBlockBytes));
  transfer.pad = statement.take_unsigned("pad", 0) & all_ones(in.dst.type);
  if (transfer.bytes == 0) transfer.bursts = 0;
  if (in.family != Family::DataCopyPad || in.dst.space != Space::Ub)
    transfer.left = transfer.right = 0;
  const Operation atomic = statement.take_named("atomic", kAtomics);
  if (is_transfer(in.family) && in.dst.space == Space::Gm) in.operation = atomic;
  // Integers saturate only in the vector unit.
  if (is_transfer(in.family) && !is_float(in.dst.type)) in.saturate = false;
}

// Where one side alone sets the element type, the other takes it over.
void settle_types(Instruction& in) {
  if (is_reduction(in.family) || is_sort(in.family) || in.family == Family::Compare ||
      !in.dst.present) {
    in.dst.type = in.src0.type;
  } else if (is_transfer(in.family) || !in.src0.present) {
    in.src0.type = in.dst.type;
  }
  in.scalar &= all_ones(in.operation == Operation::Cast ? Type::F16 : in.src0.type);
}

bool types_are_supported(const Instruction& in, const InstructionRow& row) {
  const Type from = in.src0.type;
  const Type to = in.dst.type;
  if (in.operation == Operation::Cast) return can_cast(from, to, in.round);
  if ((row.types & type_bit(from)) == 0) return false;
  const bool indexed = in.operation == Operation::Gather || in.family == Family::Sort32;
  if (in.src1.present && !indexed && in.src1.type != from) return false;
  if (in.family == Family::Compare) return is_float(from) || in.comparison == Comparison::Eq;
  if (is_transfer(in.family) && in.operation != Operation::Copy) {
    return !is_unsigned(to) && to != Type::I64;
  }
  return from == to || (in.operation == Operation::MulAddDst && to == Type::F32);
}

void check_spaces(const Instruction& in) {
  if (in.family == Family::SetValue || in.family == Family::GetValue) return;
  int in_gm = 0;
  for (const Operand* operand : {&in.dst, &in.src0, &in.src1, &in.bits}) {
    in_gm += operand->space == Space::Gm;
  }
  if (is_transfer(in.family) && in_gm > 1) fail("a copy cannot go from gm to gm");
  if (!is_transfer(in.family) && in_gm > 0) fail("vector operands must be in ub");
}

void check_counts(const Instruction& in) {
  const bool counted = is_masked(in.family) && in.mask_mode == MaskMode::Counter;
  const bool per_repeat = in.operation == Operation::Copy;
  const uint64_t most = in.family == Family::GatherMask ? UINT16_MAX : kMaxRepeat;
  if (has_repeats(in.family) && (!counted || per_repeat) && in.repeat > most)
    fail("repeat must be at most " + std::to_string(most));
  if (counted && (in.mask_lo > kMaxCount || (per_repeat && in.mask_lo * in.repeat > kMaxCount))) {
    decline("the count in mask_lo is above 2^26");
  }
  const bool shifts = in.operation == Operation::ShiftLeft || in.operation == Operation::ShiftRight;
  if (shifts && in.scalar > bit_width(in.dst.type))
    decline("a shift beyond the width is undefined");
  const unsigned unit = in.family == Family::DataCopy ? kBlockBytes : byte_size(in.dst.type);
  if (is_transfer(in.family) && in.transfer.bytes % unit != 0) {
    fail("bytes must be a multiple of " + std::to_string(unit));
  }
}

bool writes_several_blocks(const Instruction& in) {
  if (in.family == Family::Brcb) return in.repeat != 0;
  if (in.family != Family::Elementwise) return false;
  const unsigned block_lanes = kBlockBytes * 8 / bit_width(in.dst.type);
  if (in.mask_mode == MaskMode::Counter) return in.mask_lo > block_lanes;
  for (unsigned lane = block_lanes; lane < lanes_per_repeat(in); ++lane) {
    if ((((lane < 64 ? in.mask_lo : in.mask_hi) >> (lane % 64)) & 1) != 0) return in.repeat != 0;
  }
  return false;
}

}  // namespace

Instruction decode_instruction(Statement& statement, uint32_t cores,
                               std::vector<AddressLists>& lists) {
  const InstructionRow* const row = find_instruction(statement.name());
  if (row == nullptr) decline("unknown instruction " + in_quotes(statement.name()));
  Instruction in;
  in.family = row->family;
  in.operation = row->operation;
  in.core = static_cast<uint32_t>(statement.take_unsigned("core", 0, cores - 1));
  take_modes(statement, in);
  in.dst = take_operand(statement, "dst", row->operands.dst && !in.accumulate);
  in.src0 = take_operand(statement, "src0", row->operands.src0);
  in.src1 = take_operand(statement, "src1", row->operands.src1);
  in.bits = take_operand(statement, "bits", row->operands.bits);
  take_transfer(statement, in);
  take_lists(statement, in, lists);
  statement.finish();

  settle_types(in);
  if (!types_are_supported(in, *row)) {
    decline(std::string(row->name) + " from " + type_name(in.src0.type) + " to " +
            type_name(in.dst.type) + " is not supported with these operands and modes");
  }
  check_spaces(in);
  check_counts(in);
  if (in.family == Family::GatherMask && !in.bits.present && in.pattern == 0) {
    fail("GatherMaskFixed needs a pattern from 1 to 7");
  }
  // The vendor defines this for Gatherb alone.
  if (in.family == Family::Gatherb && in.dst.block_stride == 0) in.dst.block_stride = 1;
  if (in.dst.block_stride == 0 && writes_several_blocks(in)) {
    decline("a destination block stride of 0 is undefined");
  }
  if (!is_masked(in.family)) in.mask_mode = MaskMode::Normal;
  return in;
}

}  // namespace vusim::reference
