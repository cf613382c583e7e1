#include "isa/asm/parse/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include "isa/io/text.h"

namespace vusim::vasm {
namespace {

constexpr std::string_view kSingleSymbols = "+-*/%&|^~!<>=?:,.@()[]{}";
constexpr std::string_view kDoubleSymbols[] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

int base_of(std::string_view literal) {
  if (literal.starts_with("0x") || literal.starts_with("0X")) return 16;
  return literal.starts_with("0b") || literal.starts_with("0B") ? 2 : 10;
}

template <class T, class... Base>
std::optional<T> parse_whole(std::string_view text, Base... base) {
  T value{};
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, value, base...);
  return result.ec == std::errc{} && result.ptr == end ? std::optional(value) : std::nullopt;
}

// Takes in trailing letters too, so that `32k` is one bad literal rather than two tokens.
std::size_t literal_length(std::string_view text) {
  const bool decimal = base_of(text) == 10;
  std::size_t end = 1;
  for (; end < text.size(); ++end) {
    const char c = text[end];
    const bool after_e = text[end - 1] == 'e' || text[end - 1] == 'E';
    const bool exponent_sign = decimal && after_e && (c == '+' || c == '-');
    if (!is_name_character(c) && c != '.' && !exponent_sign) break;
  }
  return end;
}

// The first character of UTF-8 text, and its bytes.
std::pair<char32_t, std::string_view> first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const int length = std::max(1, std::countl_one(lead));
  const std::string_view bytes = text.substr(0, length);
  char32_t character = length == 1 ? lead : lead & (0x7F >> length);
  for (const char byte : bytes.substr(1)) character = character << 6 | (byte & 0x3F);
  return {character, bytes};
}

// What an input method or a word processor put in the place of an ASCII character.
std::optional<char> ascii_twin(char32_t character) {
  constexpr char32_t kFullWidthShift = U'！' - U'!';
  if (character >= U'！' && character <= U'～') {
    return static_cast<char>(character - kFullWidthShift);
  }
  constexpr std::u32string_view kOthers = U"、。【】“”−–—×÷\u3000";
  constexpr std::string_view kTwins = ",.[]\"\"---*/ ";
  const std::size_t index = kOthers.find(character);
  return index == std::u32string_view::npos ? std::nullopt : std::optional(kTwins[index]);
}

Fault stray_character(std::string_view text, int column) {
  if (static_cast<signed char>(text[0]) < 0 && !is_utf8(text.substr(0, text.find(';')))) {
    Diagnostic error = encoding_error({});
    return {Code::Syntax, column, std::move(error.message), std::move(error.fix)};
  }
  const auto [character, bytes] = first_character(text);
  const auto code_point = static_cast<std::uint32_t>(character);
  if (const std::optional<char> twin = ascii_twin(character)) {
    return {Code::Syntax, column,
            fmt::format("'{}' (U+{:04X}) is a full-width or typographic form of '{}'", bytes,
                        code_point, *twin),
            fmt::format("type the ASCII '{}' instead", *twin)};
  }
  const bool printable = (character > U' ' && character <= U'~') || character > U'\u00A0';
  return {Code::Syntax, column,
          printable ? fmt::format("unexpected character '{}' (U+{:04X})", bytes, code_point)
                    : fmt::format("unexpected character U+{:04X}", code_point),
          "remove it, or start a comment with ';' before it"};
}

// The token at the start of `text`, or the reason why there is none.
std::variant<Token, Fault> next_token(std::string_view text, int column) {
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
    const std::string_view literal = text.substr(0, literal_length(text));
    if (const std::optional<Number> number = parse_literal(literal)) {
      return Token{TokenKind::Literal, column, literal, *number};
    }
    return Fault{Code::Syntax, column,
                 fmt::format("{} is not a number that fits in 64 bits", quote(literal)),
                 "write numbers as 256, 0xFF, 0b101, 0.5 or 1e-3"};
  }
  if (is_name_character(text[0])) {
    const auto length = std::ranges::find_if_not(text, is_name_character) - text.begin();
    return Token{TokenKind::Name, column, text.substr(0, length)};
  }
  if (text[0] == '"') {
    const std::size_t close = text.find('"', 1);
    if (close == std::string_view::npos) {
      return Fault{Code::Syntax, column, "this string is not closed", "end it with '\"'"};
    }
    return Token{TokenKind::String, column, text.substr(1, close - 1)};
  }
  for (const std::string_view symbol : kDoubleSymbols) {
    if (text.starts_with(symbol)) return Token{TokenKind::Symbol, column, text.substr(0, 2)};
  }
  if (kSingleSymbols.find(text[0]) == std::string_view::npos) return stray_character(text, column);
  return Token{TokenKind::Symbol, column, text.substr(0, 1)};
}

}  // namespace

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
}

std::optional<Number> parse_literal(std::string_view text) {
  if (text.empty() || (!is_digit(text[0]) && text[0] != '.')) return std::nullopt;
  if (const int base = base_of(text); base != 10) {
    const auto bits = parse_whole<std::uint64_t>(text.substr(2), base);
    return bits ? std::optional<Number>(static_cast<std::int64_t>(*bits)) : std::nullopt;
  }
  if (text.find_first_of(".eE") == std::string_view::npos) return parse_whole<std::int64_t>(text);
  if (text.ends_with('f') || text.ends_with('F')) text.remove_suffix(1);  // as C writes a float
  return parse_whole<double>(text);
}

std::vector<std::string_view> placeholders_in(std::string_view text) {
  std::vector<std::string_view> found;
  for (std::size_t open = text.find('{'); open != std::string_view::npos;) {
    const std::size_t next = text.find_first_of("{}", open + 1);
    if (next != std::string_view::npos && text[next] == '}') {
      found.push_back(text.substr(open + 1, next - open - 1));
    }
    open = text.find('{', next);
  }
  return found;
}

LexedLine lex(std::string_view line) {
  LexedLine lexed;
  std::size_t position = 0;
  while (true) {
    position = std::min(line.find_first_not_of(" \t\f\v", position), line.size());
    const std::string_view rest = line.substr(position);
    if (rest.empty() || rest[0] == ';' || rest[0] == '#' || rest.starts_with("//")) {
      lexed.comment = rest;
      break;
    }
    std::variant<Token, Fault> next = next_token(rest, static_cast<int>(position) + 1);
    if (Fault* fault = std::get_if<Fault>(&next)) {
      lexed.fault = std::move(*fault);
      break;
    }
    const Token& token = lexed.tokens.emplace_back(std::get<Token>(next));
    position += token.text.size() + (token.kind == TokenKind::String ? 2 : 0);
  }
  lexed.tokens.push_back({TokenKind::End, static_cast<int>(position) + 1});
  return lexed;
}

const Token& Tokens::peek(std::size_t ahead) const {
  return line_.tokens[std::min(next_ + ahead, line_.tokens.size() - 1)];
}

const Token& Tokens::take() {
  const Token& token = peek();
  ++next_;
  return token;
}

bool Tokens::accept(std::string_view symbol) {
  const bool found = peek().is(symbol);
  if (found) ++next_;
  return found;
}

void Tokens::expect(std::string_view symbol, std::string_view fix) {
  if (!accept(symbol)) fail_expecting(quote(symbol), fix);
}

const Token& Tokens::expect_name(std::string_view what, std::string_view fix) {
  if (peek().kind != TokenKind::Name) fail_expecting(what, fix);
  return take();
}

void Tokens::expect_end(std::string_view fix) const {
  if (!at_end()) fail_expecting("the end of the statement", fix);
}

void Tokens::fail_expecting(std::string_view what, std::string_view fix) const {
  const std::string found = at_end() ? "the end of the line" : quote(peek().text);
  fail(peek().column, fmt::format("expected {}, found {}", what, found), std::string(fix));
}

}  // namespace vusim::vasm
