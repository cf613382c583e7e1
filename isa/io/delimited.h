// Tables in text, as people and spreadsheets save them: separated by commas, semicolons, tabs, bars
// or spaces, with quoted fields, blank rows and `#` comment lines.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/diagnostics/diagnostic.h"

struct csv_parser;

namespace vusim {

struct TextField {
  std::string text;  // without quotes and the spaces around it
  int line = 0;
  int column = 0;
};

// Never empty. Empty fields at the end of a line are dropped.
using TextRow = std::vector<TextField>;

// Reads row by row, so that a large file is not held twice.
class DelimitedReader {
 public:
  // `text` comes from `decode_text` and outlives the reader; `name` is for diagnostics. The
  // separator is that of a first line `sep=;`, or else of the last line that has one, since titles
  // come first.
  DelimitedReader(std::string name, std::string_view text);

  // For a table whose columns have names: skips titles up to the row that `is_heading` accepts,
  // and takes that row's separator. False if there is none near the top.
  bool find_heading(TextRow& row, const std::function<bool(const TextRow&)>& is_heading);
  // False at the end, or at an error.
  bool next(TextRow& row);
  [[nodiscard]] const std::optional<Diagnostic>& error() const { return error_; }

  // A space stands for any run of spaces and tabs.
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] Place place_of(const TextField& field) const;

 private:
  // The text's end reads as a line end.
  [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\n'; }
  [[nodiscard]] std::size_t next_stop() const;
  void advance_to(std::size_t end);
  void skip_blanks();
  TextField read_field();
  std::optional<std::string> parse_field(const TextField& field);

  std::string name_;
  std::string_view text_;
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  bool is_seeking_heading_ = false;
  char separator_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  int line_ = 1;
  std::optional<Diagnostic> error_;
};

// The whole of `text` as a decimal or `0x` number, `inf` or `nan`.
template <class Real = double>
std::optional<Real> parse_real(std::string_view text);
// "1,234" is a thousand and more to some, and little over one to others.
bool could_group_thousands(std::string_view text, char mark);

}  // namespace vusim
