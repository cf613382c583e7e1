// Numbers in text, with whatever a spreadsheet or a `print` puts around them.
#include <fmt/core.h>

#include <algorithm>

#include "isa/io/conversion.h"
#include "isa/io/delimited.h"
#include "isa/io/files.h"

namespace vusim {
namespace {

constexpr std::size_t kLongestQuotedField = 40;

// Takes off the brackets of a printed list, and the empty fields before the first value.
void tidy_row(TextRow& row) {
  std::erase_if(row, [](const TextField& field) {
    return !field.text.empty() && field.text.find_first_not_of("[] ") == std::string::npos;
  });
  for (TextField& field : row) {
    field.text.erase(0, field.text.find_first_not_of("[ "));
    field.text.erase(field.text.find_last_not_of("] ") + 1);
  }
  while (!row.empty() && row.back().text.empty()) row.pop_back();
  row.erase(row.begin(),
            std::ranges::find_if(row, [](const TextField& field) { return !field.text.empty(); }));
}

template <class Real = double>
std::optional<Real> parse_with_either_mark(std::string text) {
  std::ranges::replace(text, ',', '.');
  return parse_real<Real>(text);
}

bool is_hexadecimal_integer(std::string_view text) {
  return (text.starts_with("0x") || text.starts_with("0X")) &&
         text.find_first_of(".pP") == std::string_view::npos;
}

// `1.5f` is a slip in the data, where `2024 results` may be a title.
bool starts_like_a_fraction(std::string_view text) {
  const std::size_t point = text.find_first_not_of("+-0123456789");
  return point < text.size() - 1 && text[point] == '.' && text[point + 1] >= '0' &&
         text[point + 1] <= '9' && text.find(' ') == std::string_view::npos;
}

// As a Chinese keyboard types them. The blanks keep the columns of what follows.
void narrow_wide_separators(std::string& text) {
  for (const auto& [wide, narrow] :
       {std::pair<std::string_view, std::string_view>{"\uFF0C", ",  "}, {"\uFF1B", ";  "}}) {
    for (std::size_t at = text.find(wide); at != std::string::npos; at = text.find(wide, at)) {
      text.replace(at, wide.size(), narrow);
    }
  }
}

class TextData {
 public:
  TextData(const std::string& path, std::string_view text, const Buffer& buffer)
      : path_(path),
        reader_(path, text),
        buffer_(buffer),
        conversion_(buffer, Conversion::Source::Decimal) {}

  Expected<LoadedData> read() {
    for (TextRow row; reader_.next(row);) {
      const std::optional<TextField> empty_start =
          row.front().text.empty() ? std::optional(row.front()) : std::nullopt;
      // `print` wraps a long row over several lines, within its brackets.
      const bool continues = in_brackets_ && !row.front().text.starts_with('[');
      in_brackets_ =
          (continues || row.front().text.starts_with('[')) && !row.back().text.ends_with(']');
      tidy_row(row);
      if (row.empty() || skip_heading(row)) continue;
      if (!continues || row_lengths_.empty()) row_lengths_.push_back(0);
      if (!first_empty_start_) first_empty_start_ = empty_start;
      if (std::optional<Diagnostic> error = add_row(row)) return *error;
    }
    if (reader_.error()) return *reader_.error();
    if (std::optional<Diagnostic> error = check_decimal_marks()) return *error;
    if (!fits()) return cause_of_shortfall().value_or(size_error());
    return conversion_.finish(path_);
  }

 private:
  // Titles and column names come before the first row that starts with a number.
  bool skip_heading(const TextRow& row) {
    const std::string& first = row.front().text;
    if (count_ > 0 || parse_with_either_mark(first) || starts_like_a_fraction(first)) return false;
    last_heading_ = row;
    in_brackets_ = false;
    return true;
  }

  std::optional<Diagnostic> add_row(const TextRow& row) {
    for (const TextField& field : row) {
      const std::optional<long double> value = value_of(field.text);
      if (!value) return not_a_number(field);
      if (is_hexadecimal_integer(field.text) && could_be_float_bits(*value, buffer_.type)) {
        return field_error(field,
                           fmt::format("may be the number {}, or the bits of an element of {}",
                                       *value, name_of(buffer_.type)),
                           "write numbers in decimal, and save bits as a .bin file");
      }
      note_decimal_mark(field);
      if (count_ < buffer_.shape.elements()) conversion_.set(count_, *value);
      ++count_;
    }
    row_lengths_.back() += static_cast<std::int32_t>(row.size());
    return std::nullopt;
  }

  [[nodiscard]] std::optional<long double> value_of(const std::string& text) const {
    if (buffer_.type == DataType::I64) return parse_with_either_mark<long double>(text);
    return parse_with_either_mark(text);
  }

  [[nodiscard]] std::int64_t rows() const { return std::ssize(row_lengths_); }
  [[nodiscard]] std::int64_t columns() const { return rows() > 0 ? row_lengths_.front() : 0; }
  [[nodiscard]] bool is_ragged() const {
    return std::ranges::count(row_lengths_, columns()) != rows();
  }

  void note_decimal_mark(const TextField& field) {
    if (!first_point_ && field.text.find('.') != std::string::npos) first_point_ = field;
    if (field.text.find(',') == std::string::npos) return;
    if (!first_comma_) first_comma_ = field;
    comma_is_decimal_ = comma_is_decimal_ || !could_group_thousands(field.text, ',');
  }

  [[nodiscard]] Diagnostic field_error(const TextField& field, std::string_view problem,
                                       std::string fix) const {
    return diagnose(Code::Input, reader_.place_of(field),
                    fmt::format("'{}' {}", field.text.substr(0, kLongestQuotedField), problem),
                    std::move(fix));
  }

  [[nodiscard]] Diagnostic not_a_number(const TextField& field) const {
    if (field.text.empty()) {
      return diagnose(Code::Input, reader_.place_of(field), "a value is missing here",
                      "fill it in; `nan` is allowed");
    }
    if (!is_utf8(field.text)) return encoding_error(reader_.place_of(field));
    if (field.text == "...") {
      return field_error(field, "stands for values that `print` left out",
                         "save the array with numpy.save");
    }
    return field_error(field, "is not a number",
                       "write plain numbers such as -1234.5, without units or thousands "
                       "separators; a `#` before a line leaves it out");
  }

  [[nodiscard]] std::optional<Diagnostic> check_decimal_marks() const {
    if (!first_comma_) return std::nullopt;
    const std::string fix = "write numbers with a decimal point and no thousands separators";
    if (first_point_) {
      return field_error(
          *first_comma_,
          fmt::format("has a comma, but '{}' on line {} has a point",
                      first_point_->text.substr(0, kLongestQuotedField), first_point_->line),
          fix);
    }
    if (comma_is_decimal_) return std::nullopt;
    return field_error(*first_comma_,
                       "is ambiguous: the comma may mark decimals or separate thousands", fix);
  }

  // A matrix comes as its rows, or as one line or column. A vector's lines may break anywhere.
  [[nodiscard]] bool fits() const {
    const Shape shape = buffer_.shape;
    if (count_ != shape.elements()) return false;
    if (shape.rows == 1 || rows() == 1 || rows() == count_) return true;
    return rows() == shape.rows && !is_ragged();
  }

  // What was passed over as a heading or as a margin may have been a row with a bad first value.
  [[nodiscard]] std::optional<Diagnostic> cause_of_shortfall() const {
    const std::int64_t missing = buffer_.shape.elements() - count_;
    if (missing <= 0) return std::nullopt;
    // Numbers between the separators of another encoding look like a title.
    if (!last_heading_.empty() && !is_utf8(last_heading_.front().text) &&
        (count_ == 0 || last_heading_.front().text.find_first_of("+-.0123456789") == 0)) {
      return not_a_number(last_heading_.front());
    }
    if (first_empty_start_ && is_ragged()) return not_a_number(*first_empty_start_);
    if (missing > 1 && missing == std::ssize(last_heading_) &&
        parse_with_either_mark(last_heading_.back().text)) {
      return not_a_number(last_heading_.front());
    }
    return std::nullopt;
  }

  [[nodiscard]] Diagnostic size_error() const {
    std::string found = fmt::format("{} values", count_);
    if (is_ragged()) {
      found += fmt::format(" in {} rows of unequal length", rows());
    } else if (rows() > 1 && columns() > 1) {
      found += fmt::format(" in {} rows of {}", rows(), columns());
    }
    Diagnostic error = misfit(path_, found, buffer_);
    const std::int64_t surplus = count_ - buffer_.shape.elements();
    if (!last_heading_.empty()) {
      error.notes.push_back(
          fmt::format("line {} does not start with a number, so it was taken as a heading",
                      last_heading_.front().line));
    }
    if (surplus > 0 && reader_.separator() == ',' && !first_point_) {
      error.notes.emplace_back("commas were taken as separators, not as decimal commas");
    }
    if (surplus > 0 && rows() > 1 &&
        (surplus == rows() || surplus == columns() || surplus == rows() + columns() - 1)) {
      error.notes.emplace_back(
          "row and column numbers count as data: remove them if there are any");
    }
    return error;
  }

  const std::string& path_;
  DelimitedReader reader_;
  const Buffer& buffer_;
  Conversion conversion_;
  std::int64_t count_ = 0;
  std::vector<std::int32_t> row_lengths_;
  bool in_brackets_ = false;  // at the end of the last line
  TextRow last_heading_;
  std::optional<TextField> first_empty_start_;  // of a row of numbers
  std::optional<TextField> first_point_;
  std::optional<TextField> first_comma_;
  bool comma_is_decimal_ = false;
};

}  // namespace

Expected<LoadedData> parse_text_data(const std::string& path, std::string_view bytes,
                                     const Buffer& buffer) {
  if (std::ssize(bytes) > kMaxTextFileBytes.count()) {
    return diagnose(Code::Limit, Place{.file = path},
                    fmt::format("the file is larger than the limit of {} bytes for text",
                                kMaxTextFileBytes.count()),
                    "save the data as .npy or .bin");
  }
  Expected<std::string> text = decode_text(path, bytes);
  if (!text) return text.errors();
  narrow_wide_separators(*text);
  return TextData(path, *text, buffer).read();
}

}  // namespace vusim
