#include "sim/report/table.h"

#include <algorithm>
#include <numeric>

#include "isa/io/delimited.h"

namespace vusim {
namespace {

constexpr int kColumnGap = 2;
constexpr int kNarrowestElastic = 24;

bool reads_as_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string_view::npos) return false;
  if (std::string_view("=+-@").find(text[first]) == std::string_view::npos) return false;
  const bool negative_number = text[first] == '-' && parse_real(text);
  return !negative_number;
}

std::string csv_field(std::string_view raw) {
  std::string text = printable(raw);
  if (reads_as_formula(text)) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char byte : text) quoted.append(byte == '"' ? 2 : 1, byte);
  return quoted + '"';
}

std::string csv_line(const std::vector<Cell>& cells) {
  std::vector<std::string> fields;
  for (const Cell& cell : cells) fields.push_back(csv_field(cell.text));
  return join(fields, ",") + '\n';
}

}  // namespace

void Table::add_row(std::vector<Cell> cells) {
  cells.resize(columns_.size());
  rows_.push_back(std::move(cells));
}

std::vector<Cell> Table::headings() const {
  std::vector<Cell> cells;
  for (const Column& column : columns_) cells.emplace_back(column.heading, Tone::Faint);
  return cells;
}

std::vector<int> Table::widths(int indent) const {
  std::vector<int> widths;
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    int width = display_width(columns_[index].heading);
    for (const auto& row : rows_) width = std::max(width, display_width(row[index].text));
    widths.push_back(width);
  }
  const int gaps = kColumnGap * (static_cast<int>(widths.size()) - 1);
  int excess = std::accumulate(widths.begin(), widths.end(), indent + gaps) - kPageWidth;
  for (std::size_t index = 0; index < columns_.size() && excess > 0; ++index) {
    if (!columns_[index].elastic) continue;
    const int taken = std::clamp(widths[index] - kNarrowestElastic, 0, excess);
    widths[index] -= taken;
    excess -= taken;
  }
  return widths;
}

std::string Table::text(const Style& style, int indent) const {
  const std::vector<int> width = widths(indent);
  std::string lines;
  const auto add_line = [&](const std::vector<Cell>& cells) {
    std::string line(indent, ' ');
    for (std::size_t index = 0; index < cells.size(); ++index) {
      const std::string shown = shorten(cells[index].text, width[index]);
      const std::string painted = style.paint(cells[index].tone, shown);
      const std::string padding(width[index] - display_width(shown), ' ');
      line += columns_[index].align == Align::Right ? padding + painted : painted + padding;
      line.append(kColumnGap, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    lines += line + '\n';
  };
  if (std::ranges::any_of(columns_, [](const Column& column) { return !column.heading.empty(); })) {
    add_line(headings());
  }
  for (const auto& row : rows_) add_line(row);
  return lines;
}

std::string Table::csv() const {
  std::string lines = csv_line(headings());
  for (const auto& row : rows_) lines += csv_line(row);
  return lines;
}

}  // namespace vusim
