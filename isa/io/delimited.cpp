#include "isa/io/delimited.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

namespace vusim {
namespace {

constexpr std::string_view kBlanks = " \t";
constexpr std::string_view kSeparatorHint = "sep=";  // Excel's, on a first line of its own
constexpr std::size_t kLongestExcerpt = 4096;

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

bool has_separator_hint(std::string_view text) {
  return text.starts_with(kSeparatorHint) && text.find('\n') == kSeparatorHint.size() + 1;
}

// A spreadsheet's error values also start with `#`, and must not vanish.
bool starts_comment(std::string_view text) {
  constexpr std::array kErrorValues{"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"};
  return text.starts_with('#') && std::ranges::none_of(kErrorValues, [&](const char* error) {
           return text.starts_with(error);
         });
}

bool has_unquoted(std::string_view line, char mark) {
  bool quoted = false;
  for (const char byte : line) {
    if (byte == '"') quoted = !quoted;
    if (byte == mark && !quoted) return true;
  }
  return false;
}

// The separator that the most lines have. A tie goes to the one that is less likely to be part of
// a field, and spaces count only on lines that start with a number.
char separator_of(std::string_view text) {
  if (has_separator_hint(text)) return text[kSeparatorHint.size()];
  constexpr std::array kCandidates{';', '\t', '|', ',', ' '};
  std::array<std::size_t, kCandidates.size()> lines_with{};
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::string_view content = trimmed(line);
    if (starts_comment(content)) continue;
    const bool numeric = content.find_first_of("0123456789+-.[") == 0;
    for (std::size_t index = 0; index < kCandidates.size(); ++index) {
      if (kCandidates[index] == ' ' && !numeric) continue;
      if (has_unquoted(content, kCandidates[index])) ++lines_with[index];
    }
  }
  const auto* most = std::ranges::max_element(lines_with);
  return *most == 0 ? ' ' : kCandidates[most - lines_with.data()];
}

}  // namespace

DelimitedReader::DelimitedReader(std::string name, std::string_view text)
    : name_(std::move(name)), text_(text), separator_(separator_of(text)) {
  if (has_separator_hint(text)) at_ = text.find('\n');
}

bool DelimitedReader::next(TextRow& row) {
  row.clear();
  while (row.empty() && at_ < text_.size() && !error_) {
    skip_blanks();
    if (starts_comment(text_.substr(at_))) at_ = std::min(text_.find('\n', at_), text_.size());
    while (peek() != '\n' && !error_) row.push_back(read_field());
    while (!row.empty() && row.back().text.empty()) row.pop_back();
    pass_line_end();
  }
  return !row.empty() && !error_;
}

Place DelimitedReader::place_of(const TextField& field) const {
  std::string_view rest = text_;
  for (int line = 1; line < field.line; ++line) rest.remove_prefix(rest.find('\n') + 1);
  const std::size_t length = std::min(rest.find('\n'), field.column + kLongestExcerpt);
  return {name_, field.line, field.column, std::string(rest.substr(0, length))};
}

void DelimitedReader::pass_line_end() {
  line_start_ = ++at_;
  ++line_;
}

void DelimitedReader::skip_blanks() {
  while (peek() == ' ' || (peek() == '\t' && separator_ != '\t')) ++at_;
}

bool DelimitedReader::at_field_end() const {
  return peek() == '\n' || peek() == separator_ || (peek() == '\t' && separator_ == ' ');
}

TextField DelimitedReader::read_field() {
  TextField field{{}, line_, static_cast<int>(at_ - line_start_) + 1};
  if (peek() == '"') read_quoted(field);
  const std::size_t start = at_;
  while (!at_field_end()) ++at_;
  if (at_ > start) field.text += text_.substr(start, at_ - start);
  field.text = std::string(trimmed(field.text));
  if (peek() != '\n') ++at_;
  skip_blanks();
  return field;
}

void DelimitedReader::read_quoted(TextField& field) {
  for (++at_; at_ < text_.size();) {
    const char byte = peek();
    if (byte == '\n') {
      pass_line_end();
    } else {
      ++at_;
    }
    if (byte == '"' && peek() != '"') return;
    if (byte == '"') ++at_;  // a doubled quote stands for one
    field.text += byte;
  }
  error_ = diagnose(Code::Input, place_of(field), "this quote is never closed",
                    "close it, and double any quote inside the field");
}

std::optional<double> parse_real(std::string_view text) {
  constexpr std::string_view kMinusSign = "\u2212";
  const bool negative = text.starts_with('-') || text.starts_with(kMinusSign);
  if (negative || text.starts_with('+')) {
    text.remove_prefix(text.starts_with(kMinusSign) ? kMinusSign.size() : 1);
  }
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const std::string_view digits = hexadecimal ? text.substr(2) : text;
  if (digits.starts_with('-')) return std::nullopt;
  double value = 0;
  const char* const end = digits.data() + digits.size();
  const std::from_chars_result parsed = std::from_chars(
      digits.data(), end, value, hexadecimal ? std::chars_format::hex : std::chars_format::general);
  if (parsed.ptr != end || parsed.ec == std::errc::invalid_argument) return std::nullopt;
  // Only strtod tells an overflow from an underflow.
  if (parsed.ec != std::errc{}) value = std::strtod(std::string(text).c_str(), nullptr);
  return negative ? -value : value;
}

bool could_group_thousands(std::string_view text, char mark) {
  constexpr std::size_t kGroup = 3;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t at = text.find(mark);
  return at >= 1 && at <= kGroup && text.size() == at + 1 + kGroup && text.front() != '0' &&
         text.find_first_of("eE") == std::string_view::npos;
}

}  // namespace vusim
