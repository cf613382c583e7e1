#include "tools/explain/lane_picture.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/table/footprint.h"
#include "isa/trace/describe.h"
#include "sim/analysis/repeat_view.h"
#include "sim/report/text.h"

namespace vusim::explain {
namespace {

constexpr std::size_t kLabelWidth = 12;
constexpr std::size_t kMostLanesShown = 16;
constexpr std::size_t kLanesWidth = 70;  // leaves room on the page for the last lane
constexpr std::string_view kBlockDivider = " |";
constexpr std::string_view kLaneOff = ".";

struct LaneRow {
  std::string label;
  std::vector<std::string> cells;
};

std::string lane_text(const LaneView& lane, const std::optional<ElementBits>& bits) {
  if (!lane.active || !bits) return std::string(kLaneOff);
  const double value = decode(lane.type, *bits);
  const bool whole = value == static_cast<double>(static_cast<std::int64_t>(value));
  return whole ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

LaneRow row_of(std::string_view label, const OperandView& operand,
               std::optional<ElementBits> LaneView::*moment) {
  LaneRow row{std::string(label), {}};
  for (const LaneView& lane : operand.lanes) row.cells.push_back(lane_text(lane, lane.*moment));
  return row;
}

// The lanes' numbers, the sources, then the destination.
std::vector<LaneRow> rows_of(const Op& op, const RepeatView& view) {
  std::vector<LaneRow> rows{{"lane", {}}};
  for (const OperandView& operand : view.operands) {
    const bool is_dst = operand.role == Role::Dst;
    if (is_dst && reads_destination(op)) {
      rows.push_back(row_of("dst before", operand, &LaneView::before));
    }
    rows.push_back(row_of(name_of(op.opcode, operand.role), operand,
                          is_dst ? &LaneView::after : &LaneView::before));
    while (rows.front().cells.size() < operand.lanes.size()) {
      rows.front().cells.push_back(std::to_string(rows.front().cells.size()));
    }
  }
  return rows;
}

// Columns of one width, with a divider after each block.
class LaneGrid {
 public:
  LaneGrid(const std::vector<LaneRow>& rows, std::size_t lanes_per_block)
      : lanes_per_block_(lanes_per_block) {
    for (const LaneRow& row : rows) {
      for (std::size_t lane = 0; lane < std::min(row.cells.size(), kMostLanesShown); ++lane) {
        cell_width_ = std::max(cell_width_, row.cells[lane].size() + 1);
      }
    }
    shown_ = std::min(kMostLanesShown, kLanesWidth / cell_width_);
  }

  [[nodiscard]] std::string line(const LaneRow& row) const {
    std::string text = fmt::format("{:{}}", row.label, kLabelWidth);
    for (std::size_t lane = 0; lane < std::min(shown_, row.cells.size()); ++lane) {
      if (lane > 0 && lane % lanes_per_block_ == 0) text += kBlockDivider;
      text += fmt::format("{:>{}}", row.cells[lane], cell_width_);
    }
    if (row.cells.size() > shown_) text += " ... " + row.cells.back();
    return text + "\n";
  }

  // A bracket under each group of lanes, and under that its result.
  [[nodiscard]] std::string results(const LaneRow& dst, std::size_t group) const {
    std::string brackets(kLabelWidth, ' ');
    std::string values = fmt::format("{:{}}", dst.label, kLabelWidth);
    if (group > shown_) {
      const std::size_t width = start_of(shown_) + cell_width_ - kLabelWidth;
      return brackets + bracket(width) + "\n" + values + centred(join(dst.cells, ", "), width) +
             "\n";
    }
    for (std::size_t first = 0; first + group <= shown_; first += group) {
      const std::size_t width = group * cell_width_;
      brackets.resize(start_of(first), ' ');
      values.resize(start_of(first), ' ');
      brackets += bracket(width);
      values += centred(dst.cells[first / group], width);
    }
    values.resize(brackets.size(), ' ');
    return fmt::format("{}\n{} ... {}\n", brackets, values, dst.cells.back());
  }

 private:
  static std::string bracket(std::size_t width) {
    return fmt::format(" \\{}/", std::string(width - 3, '_'));
  }
  static std::string centred(const std::string& text, std::size_t width) {
    return fmt::format("{:>{}}", text, (width + text.size()) / 2 + 1);
  }
  [[nodiscard]] std::size_t start_of(std::size_t lane) const {
    return kLabelWidth + lane * cell_width_ + lane / lanes_per_block_ * kBlockDivider.size();
  }

  std::size_t lanes_per_block_;
  std::size_t cell_width_ = 3;
  std::size_t shown_ = 0;
};

const StepValues* pictured_step(const Instruction& row, const Result& result) {
  const StepValues* last_vector = nullptr;
  for (const StepValues& step : result.steps) {
    const Opcode opcode = result.program.trace[step.op].opcode;
    if (opcode == row.opcode) return &step;
    if (is_vector(opcode)) last_vector = &step;
  }
  return row.family == Family::Control ? last_vector : nullptr;
}

std::size_t lanes_per_result(const Op& op, const OperandView& source) {
  const Family family = instruction(op.opcode).family;
  if (family == Family::PairReduce) return 2;
  return family == Family::BlockReduce ? source.lanes_per_block : source.lanes.size();
}

}  // namespace

std::string lane_picture(const Instruction& row, const Example& example) {
  const StepValues* step = pictured_step(row, example.result);
  if (step == nullptr || row.family == Family::Scalar) return {};
  const Op& op = example.result.program.trace[step->op];
  if (is_scattered(op, Role::Dst) || has_operand_list(op.opcode)) return {};
  const RepeatView view = view_repeat(op, 0, step);
  std::vector<LaneRow> rows = rows_of(op, view);
  std::optional<LaneRow> results;
  if (is_reduction(op.opcode)) {
    results = rows.back();
    rows.pop_back();
  }
  const LaneGrid grid(rows, view.operands.back().lanes_per_block);
  std::string picture;
  for (const LaneRow& lanes : rows) picture += grid.line(lanes);
  if (results) picture += grid.results(*results, lanes_per_result(op, view.operands.front()));
  return picture;
}

}  // namespace vusim::explain
