// Tables in text, as people and spreadsheets save them: separated by commas, semicolons, tabs, bars
// or spaces, with quoted fields, blank rows and `#` comment lines.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/diagnostics/diagnostic.h"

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
  // `text` comes from `decode_text` and outlives the reader; `name` is for diagnostics.
  DelimitedReader(std::string name, std::string_view text);

  // False at the end, or at an error.
  bool next(TextRow& row);
  [[nodiscard]] const std::optional<Diagnostic>& error() const { return error_; }

  // A space stands for any run of spaces and tabs.
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] Place place_of(const TextField& field) const;

 private:
  // The text's end reads as a line end.
  [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\n'; }
  [[nodiscard]] bool at_field_end() const;
  void pass_line_end();
  void skip_blanks();
  TextField read_field();
  void read_quoted(TextField& field);

  std::string name_;
  std::string_view text_;
  char separator_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  int line_ = 1;
  std::optional<Diagnostic> error_;
};

// The whole of `text` as a decimal or `0x` number, `inf` or `nan`.
std::optional<double> parse_real(std::string_view text);
// "1,234" is a thousand and more to some, and little over one to others.
bool could_group_thousands(std::string_view text, char mark);

}  // namespace vusim
