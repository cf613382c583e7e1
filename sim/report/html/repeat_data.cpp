#include "sim/report/html/repeat_data.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/io/data_file.h"
#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "isa/trace/describe.h"
#include "sim/analysis/repeat_view.h"
#include "sim/report/text.h"

namespace vusim::html {
namespace {

constexpr int kLongestOperandName = 60;

std::string bits_text(DataType type, ElementBits bits) {
  Tensor element = Tensor::zeros(type, {.columns = 1});
  element.set_bits(0, bits);
  return element_text(element, 0);
}

std::string_view role_name(const Op& op, Role role) {
  if (role == Role::Dst) return "dst";
  if (role == Role::Bits) return "bits";
  if (role == Role::Src1) return "src1";
  return has_operand(op.opcode, Role::Src1) ? "src0" : "src";
}

std::string operand_name(const Trace& trace, const Operand& operand, Bytes address) {
  if (operand.buffer == BufferId::Raw) {
    return fmt::format("{}+{:#x}", name_of(operand.space), address.count());
  }
  return shorten(trace[operand.buffer].element_name(address), kLongestOperandName);
}

// Adds nothing if no value was recorded.
void add_values(Json& data, std::string_view key, const std::vector<LaneView>& lanes,
                std::optional<ElementBits> LaneView::*moment) {
  const auto known = [&](const LaneView& lane) { return (lane.*moment).has_value(); };
  if (!std::ranges::any_of(lanes, known)) return;
  Json values = Json::array();
  for (const LaneView& lane : lanes) {
    values.push(known(lane) ? bits_text(lane.type, *(lane.*moment)) : "");
  }
  data.add(key, values);
}

Json operand_data(const Trace& trace, const Op& op, const OperandView& view) {
  std::string active;
  Json rows = Json::array();
  for (const LaneView& lane : view.lanes) {
    if (active.size() % view.lanes_per_block == 0) rows.push(lane.address);
    active += lane.active ? '1' : '0';
  }
  const Operand& operand = op[view.role];
  Json data = Json::object().add("role", role_name(op, view.role));
  data.add("name", operand_name(trace, operand, view.lanes.front().address));
  data.add("type", view.holds_bits ? "one bit a lane" : name_of(operand.type));
  data.add("perBlock", view.lanes_per_block).add("active", active).add("rows", rows);
  add_values(data, "before", view.lanes, &LaneView::before);
  add_values(data, "after", view.lanes, &LaneView::after);
  return data;
}

Json groups_data(const Op& op, const GroupAccesses& accesses) {
  Json groups = Json::array();
  std::size_t depth = 0;
  for (const std::vector<BlockAccess>& group : accesses) {
    Json blocks = Json::array();
    for (const BlockAccess& block : group) {
      Json data = Json::object().add("role", role_name(op, block.role));
      blocks.push(data.add("address", block.address).add("bank", bank_of(block.address).bank));
    }
    groups.push(blocks);
    depth = std::max(depth, group.size());
  }
  return Json::object().add("groups", groups).add("depth", depth);
}

Json tree_data(DataType type, const RepeatView& view) {
  Json levels = Json::array();
  for (const std::vector<TreeNode>& level : view.tree) {
    Json nodes = Json::array();
    for (const TreeNode& node : level) {
      Json data = Json::object().add("value", bits_text(type, node.bits));
      if (!node.active) data.add("off", true);
      if (node.exact) data.add("exact", fmt::format("{}", *node.exact));
      nodes.push(data);
    }
    levels.push(nodes);
  }
  Json tree = Json::object().add("type", name_of(type));
  return tree.add("perBlock", view.operands.front().lanes_per_block).add("levels", levels);
}

std::string lanes_in_words(const Op& op, std::int64_t repeat) {
  if (is_vector(op.opcode)) {
    return fmt::format("{} of {} lanes active", repeats_of(op).lanes(repeat).count(),
                       lanes_per_repeat(op));
  }
  if (!is_transfer(op.opcode)) return "one element";
  const bool cut = Bytes{op.burst.bytes} > size_of(element_type(op)) * kMaxLanes;
  return counted(op.burst.bytes, "byte") +
         (cut ? fmt::format(", of which the first {} elements are shown", kMaxLanes) : "");
}

Json one_repeat(const Trace& trace, const Op& op, std::int64_t repeat, const StepValues* values) {
  const RepeatView view = view_repeat(op, repeat, values);
  Json operands = Json::array();
  for (const OperandView& operand : view.operands) {
    if (!operand.lanes.empty()) operands.push(operand_data(trace, op, operand));
  }
  Json data = Json::object().add("index", repeat).add("lanes", lanes_in_words(op, repeat));
  data.add("operands", operands);
  if (is_vector(op.opcode)) {
    Json banks = Json::object().add("reads", groups_data(op, view.reads));
    data.add("banks", banks.add("writes", groups_data(op, view.writes)));
  }
  if (!view.tree.empty()) data.add("tree", tree_data(element_type(op), view));
  return data;
}

}  // namespace

Json repeat_data(const Trace& trace, OpRef ref, const StepValues* values, std::int64_t most) {
  const Op& op = trace[ref];
  const std::int64_t count = repeat_count(op);
  const std::int64_t shown = std::min(count, most);
  Json repeats = Json::array();
  for (std::int64_t index = 0; index < shown; ++index) {
    repeats.push(one_repeat(trace, op, index + 1 == shown ? count - 1 : index, values));
  }
  Json data = Json::object().add("count", count).add("repeats", repeats);
  data.add("unit", is_vector(op.opcode) ? "repeat" : is_transfer(op.opcode) ? "burst" : "access");
  if (is_vector(op.opcode)) data.add("mask", describe_mask(op));
  return data;
}

}  // namespace vusim::html
