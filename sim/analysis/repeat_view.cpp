#include "sim/analysis/repeat_view.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"

namespace vusim {
namespace {

constexpr int kByteBits = 8;
constexpr std::array kSourcesThenDestination{Role::Src0, Role::Src1, Role::Bits, Role::Dst};

// `bit` counts from the start of `bytes`, which may have been cut short.
std::optional<ElementBits> recorded_bits(const std::vector<std::byte>& bytes, std::int64_t bit,
                                         int width) {
  if (bit < 0 || bit + width > std::ssize(bytes) * kByteBits) return std::nullopt;
  ElementBits element = 0;
  std::memcpy(&element, bytes.data() + bit / kByteBits, ceil_div(width, kByteBits));
  return (element >> (bit % kByteBits)) & low_bits(width);
}

const StepValues::Piece* piece_of(const StepValues* values, Role role) {
  if (values == nullptr) return nullptr;
  const auto found = std::ranges::find(values->pieces, role, &StepValues::Piece::role);
  return found == values->pieces.end() ? nullptr : &*found;
}

// WholeReduceMax and WholeReduceMin write lane numbers, as integers, among their values.
DataType slot_type(const Op& op, Role role, std::int64_t slot) {
  const DataType type = op[role].type;
  const bool has_order = op.opcode == Opcode::WholeReduceMax || op.opcode == Opcode::WholeReduceMin;
  const Family family = family_of(op.opcode);
  if (role == Role::Src1 && !holds_elements(op.opcode, role)) return DataType::U32;
  if (role == Role::Dst && (family == Family::Sort || family == Family::Merge)) {
    if (slot % (kRecordBytes / size_of(type)) == 0) return type;
    return type == DataType::F16 ? DataType::U16 : DataType::U32;
  }
  if (!has_operand(op.opcode, role)) return element_type(op);
  if (role != Role::Dst || !has_order) return type;
  const auto order = op.mode_as<ReduceOrder>();
  if (order == ReduceOrder::Index) return DataType::U32;
  const bool is_index = order == (slot == 0 ? ReduceOrder::IndexValue : ReduceOrder::ValueIndex);
  if (!is_index) return type;
  return type == DataType::F16 ? DataType::U16 : DataType::U32;
}

// An operand that the mask applies to is shown whole, with the lanes that are off.
std::int64_t lanes_to_show(const Op& op, Role role, const Lanes& lanes, std::int64_t repeat) {
  const bool masked = works_in_blocks(op.opcode) &&
                      !(is_reduction(op.opcode) && role == Role::Dst) &&
                      lanes.span() == repeats_of(op).lanes(repeat).span();
  return masked ? std::max<std::int64_t>(lanes.span(), lanes_per_repeat(op)) : lanes.span();
}

// A footprint's lane may be a byte of a transfer or a whole result; the view's is an element.
OperandView view_operand(const Op& op, Role role, const Footprint& footprint, std::int64_t repeat,
                         const StepValues::Piece* piece) {
  const bool holds_bits = footprint.lane_bits == 1;
  const int width = holds_bits ? 1 : bits_of(slot_type(op, role, 0));
  const int block_lanes = static_cast<int>(kBlockBytes.count()) * kByteBits /
                          (holds_bits ? bits_of(element_type(op)) : width);
  OperandView view{role, holds_bits, block_lanes, {}};

  const Lanes& lanes = footprint.repeats.lanes(repeat);
  const std::int64_t bits = lanes_to_show(op, role, lanes, repeat) * footprint.lane_bits;
  const std::int64_t slots = std::min<std::int64_t>(ceil_div(bits, width), kMaxLanes);
  for (std::int64_t slot = 0; slot < slots; ++slot) {
    const std::int64_t lane = slot * width / footprint.lane_bits;
    const Bytes within_lane{slot * width % footprint.lane_bits / kByteBits};
    LaneView& shown = view.lanes.emplace_back();
    shown.address = footprint.address(repeat, lane) + within_lane;
    shown.active = lanes.contains(lane);
    shown.type = holds_bits ? DataType::U8 : slot_type(op, role, slot);
    if (piece == nullptr || !shown.active) continue;
    const std::int64_t bit =
        (shown.address - piece->address).count() * kByteBits + slot * width % kByteBits;
    shown.before = recorded_bits(piece->before, bit, width);
    shown.after = recorded_bits(piece->after, bit, width);
  }
  return view;
}

void note_blocks(GroupAccesses& groups, const OperandView& operand) {
  for (const LaneView& lane : operand.lanes) {
    if (!lane.active) continue;
    const Bytes block = lane.address - lane.address % kBlockBytes;
    std::vector<BlockAccess>& group = groups[bank_of(block).group];
    if (std::ranges::find(group, block, &BlockAccess::address) == group.end()) {
      group.push_back({operand.role, block});
    }
  }
}

TreeNode add_nodes(const Op& op, const TreeNode& left, const TreeNode& right) {
  const DataType type = element_type(op);
  const double exact = decode(type, left.bits) + decode(type, right.bits);
  double kept = exact;
  if (op.saturate && type == DataType::F16) {
    kept = std::isnan(exact) ? 0 : std::clamp(exact, -largest(type), largest(type));
  }
  TreeNode sum{encode(type, kept), left.active || right.active, std::nullopt};
  if (!std::isnan(exact) && decode(type, sum.bits) != exact) sum.exact = exact;
  return sum;
}

// 0 for an instruction that adds no lanes together.
std::size_t lanes_per_sum(const Op& op, const OperandView& source) {
  if (op.opcode == Opcode::PairReduceSum) return 2;
  if (op.opcode == Opcode::BlockReduceSum) return source.lanes_per_block;
  return op.opcode == Opcode::WholeReduceSum ? source.lanes.size() : 0;
}

AddingTree adding_tree(const Op& op, const OperandView& source) {
  const std::size_t leaves = lanes_per_sum(op, source);
  const auto unknown = [](const LaneView& lane) { return lane.active && !lane.before; };
  if (leaves == 0 || std::ranges::any_of(source.lanes, unknown)) return {};
  AddingTree tree(1);
  for (const LaneView& lane : source.lanes) {
    tree.front().push_back({lane.before.value_or(0), lane.active, std::nullopt});
  }
  for (int level = 0; level < std::countr_zero(leaves); ++level) {
    std::vector<TreeNode> sums;
    for (std::size_t left = 0; left < tree.back().size(); left += 2) {
      sums.push_back(add_nodes(op, tree.back()[left], tree.back()[left + 1]));
    }
    tree.push_back(std::move(sums));
  }
  return tree;
}

}  // namespace

bool has_repeats(const Op& op) {
  return is_vector(op.opcode) || is_transfer(op.opcode) || op.opcode == Opcode::GetValue ||
         op.opcode == Opcode::SetValue;
}

std::int64_t repeat_count(const Op& op) {
  std::int64_t count = 0;
  for (const Role role : kRoles) count = std::max(count, footprint_of(op, role).repeats.count);
  return count;
}

RepeatView view_repeat(const Op& op, std::int64_t repeat, const StepValues* values) {
  RepeatView view;
  for (const Role role : kSourcesThenDestination) {
    const Footprint footprint = footprint_of(op, role);
    if (repeat >= footprint.repeats.count) continue;
    view.operands.push_back(view_operand(op, role, footprint, repeat, piece_of(values, role)));
    if (!is_vector(op.opcode) || !has_operand(op.opcode, role)) continue;
    note_blocks(role == Role::Dst ? view.writes : view.reads, view.operands.back());
  }
  if (!view.operands.empty()) view.tree = adding_tree(op, view.operands.front());
  return view;
}

}  // namespace vusim
