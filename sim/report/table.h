// A table of text, laid out for a terminal or written as CSV.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/report/text.h"

namespace vusim {

enum class Align : std::uint8_t { Left, Right };

struct Column {
  std::string heading;
  Align align = Align::Left;
  bool elastic = false;  // its cells are shortened if the table is wider than the page
};

struct Cell {
  Cell(std::string content = {}, Tone colour = Tone::Plain)
      : text(std::move(content)), tone(colour) {}
  Cell(const char* content) : text(content) {}

  std::string text;
  Tone tone = Tone::Plain;
};

class Table {
 public:
  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

  // Cells left out at the end are empty.
  void add_row(std::vector<Cell> cells);
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const std::vector<std::vector<Cell>>& rows() const { return rows_; }

  // Every cell is made printable. There is no heading line if no column has a heading.
  [[nodiscard]] std::string text(const Style& style, int indent = 2) const;
  // Text that a spreadsheet would run as a formula gets a leading apostrophe.
  [[nodiscard]] std::string csv() const;

 private:
  [[nodiscard]] std::vector<Cell> headings() const;
  [[nodiscard]] std::vector<int> widths(int indent) const;

  std::vector<Column> columns_;
  std::vector<std::vector<Cell>> rows_;
};

struct TitledTable {
  std::string title;
  Table table;
};

}  // namespace vusim
