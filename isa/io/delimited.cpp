#include "isa/io/delimited.h"

#include <csv.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <new>
#include <tuple>

namespace vusim {
namespace {

constexpr std::string_view kBlanks = " \t";
constexpr std::string_view kSeparatorHint = "sep=";  // Excel's, on a first line of its own
constexpr std::size_t kLongestExcerpt = 4096;
constexpr std::size_t kFieldGrowth = 64 << 10;
constexpr int kMostTitleRows = 20;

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

// Of several, the one that is least likely to be part of a field.
std::optional<char> separator_in(std::string_view line) {
  const std::string_view content = trimmed(line);
  if (starts_comment(content)) return std::nullopt;
  for (const char separator : {';', '\t', '|', ',', ' '}) {
    if (has_unquoted(content, separator)) return separator;
  }
  return std::nullopt;
}

char separator_of(std::string_view text) {
  if (has_separator_hint(text)) return text[kSeparatorHint.size()];
  while (!text.empty()) {
    const std::size_t start = text.rfind('\n') + 1;
    if (const std::optional<char> separator = separator_in(text.substr(start))) return *separator;
    text = text.substr(0, start == 0 ? 0 : start - 1);
  }
  return ' ';
}

void free_parser(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

}  // namespace

DelimitedReader::DelimitedReader(std::string name, std::string_view text)
    : name_(std::move(name)),
      text_(text),
      parser_(new csv_parser, free_parser),
      separator_(separator_of(text)) {
  csv_init(parser_.get(), CSV_STRICT);
  csv_set_blk_size(parser_.get(), kFieldGrowth);
  if (has_separator_hint(text)) at_ = text.find('\n');
}

bool DelimitedReader::find_heading(TextRow& row,
                                   const std::function<bool(const TextRow&)>& is_heading) {
  is_seeking_heading_ = !has_separator_hint(text_);
  bool found = false;
  for (int titles = 0; !found && titles <= kMostTitleRows && next(row); ++titles) {
    found = is_heading(row);
  }
  is_seeking_heading_ = false;
  return found;
}

bool DelimitedReader::next(TextRow& row) {
  row.clear();
  while (row.empty() && at_ < text_.size() && !error_) {
    const std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
    if (is_seeking_heading_) separator_ = separator_in(line).value_or(' ');
    skip_blanks();
    if (starts_comment(text_.substr(at_))) at_ = std::min(text_.find('\n', at_), text_.size());
    while (peek() != '\n' && !error_) row.push_back(read_field());
    while (!row.empty() && row.back().text.empty()) row.pop_back();
    advance_to(at_ + 1);
  }
  return !row.empty() && !error_;
}

Place DelimitedReader::place_of(const TextField& field) const {
  std::string_view rest = text_;
  for (int line = 1; line < field.line; ++line) rest.remove_prefix(rest.find('\n') + 1);
  const std::size_t length = std::min(rest.find('\n'), field.column + kLongestExcerpt);
  return {name_, field.line, field.column, std::string(rest.substr(0, length))};
}

void DelimitedReader::advance_to(std::size_t end) {
  while (at_ < end) {
    const bool ends_line = peek() == '\n';
    ++at_;
    if (!ends_line) continue;
    line_start_ = at_;
    ++line_;
  }
}

void DelimitedReader::skip_blanks() {
  while (peek() == ' ' || (peek() == '\t' && separator_ != '\t')) ++at_;
}

// Where the field ends, unless that is between quotes.
std::size_t DelimitedReader::next_stop() const {
  const std::array stops{'\n', separator_, separator_ == ' ' ? '\t' : '\n'};
  return std::min(text_.find_first_of(stops.data(), at_, stops.size()), text_.size());
}

TextField DelimitedReader::read_field() {
  TextField field{{}, line_, static_cast<int>(at_ - line_start_) + 1};
  const std::tuple start{at_, line_start_, line_};
  const std::size_t first_stop = next_stop();
  std::optional<std::string> text = parse_field(field);
  if (!text) {
    // A quote that CSV does not allow there is part of the text, as in `5" disk`.
    std::tie(at_, line_start_, line_) = start;
    text = text_.substr(at_, first_stop - at_);
    at_ = first_stop;
  }
  field.text = trimmed(*text);
  if (peek() != '\n') ++at_;
  skip_blanks();
  return field;
}

// libcsv tells no places, so it is fed from stop to stop until it gives the field.
std::optional<std::string> DelimitedReader::parse_field(const TextField& field) {
  std::optional<std::string> text;
  const auto keep = [](void* bytes, std::size_t size, void* kept) {
    *static_cast<std::optional<std::string>*>(kept) =
        size == 0 ? "" : std::string(static_cast<const char*>(bytes), size);
  };
  const auto feed = [&](std::string_view bytes) {
    return csv_parse(parser_.get(), bytes.data(), bytes.size(), keep, nullptr, &text) ==
           bytes.size();
  };
  csv_fini(parser_.get(), nullptr, nullptr, nullptr);
  csv_set_delim(parser_.get(), separator_);
  while (true) {
    const std::size_t begin = at_;
    at_ = next_stop();
    const char stop = peek() == '\n' ? '\n' : separator_;
    if (!feed(text_.substr(begin, at_ - begin)) || !feed({&stop, 1})) break;
    if (text) return text;
    if (at_ == text_.size()) {
      error_ = diagnose(Code::Input, place_of(field), "this quote is never closed",
                        "close it, and double any quote inside the field");
      return "";
    }
    advance_to(at_ + 1);
  }
  if (csv_error(parser_.get()) == CSV_ENOMEM) throw std::bad_alloc();
  return std::nullopt;
}

template <class Real>
std::optional<Real> parse_real(std::string_view text) {
  constexpr std::string_view kMinusSign = "\u2212";
  const bool negative = text.starts_with('-') || text.starts_with(kMinusSign);
  if (negative || text.starts_with('+')) {
    text.remove_prefix(text.starts_with(kMinusSign) ? kMinusSign.size() : 1);
  }
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const std::string_view digits = hexadecimal ? text.substr(2) : text;
  if (digits.starts_with('-')) return std::nullopt;
  Real value = 0;
  const char* const end = digits.data() + digits.size();
  const std::from_chars_result parsed = std::from_chars(
      digits.data(), end, value, hexadecimal ? std::chars_format::hex : std::chars_format::general);
  if (parsed.ptr != end || parsed.ec == std::errc::invalid_argument) return std::nullopt;
  // Only strtod tells an overflow from an underflow.
  if (parsed.ec != std::errc{}) value = std::strtod(std::string(text).c_str(), nullptr);
  return negative ? -value : value;
}

template std::optional<double> parse_real(std::string_view);
template std::optional<long double> parse_real(std::string_view);

bool could_group_thousands(std::string_view text, char mark) {
  constexpr std::size_t kGroup = 3;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t at = text.find(mark);
  return at >= 1 && at <= kGroup && text.size() == at + 1 + kGroup && text.front() != '0' &&
         text.find_first_of("eE") == std::string_view::npos;
}

}  // namespace vusim
