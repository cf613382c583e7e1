// Splits one line of a program into tokens, and walks through them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "isa/asm/fault.h"
#include "isa/numbers/scalar.h"

namespace vusim::vasm {

enum class TokenKind : std::uint8_t { Name, Literal, String, Symbol, End };

struct Token {
  TokenKind kind = TokenKind::End;
  int column = 0;
  std::string_view text;  // a string's is without its quotes
  Number number;

  [[nodiscard]] bool is(std::string_view symbol) const {
    return kind == TokenKind::Symbol && text == symbol;
  }
};

struct LexedLine {
  std::vector<Token> tokens;  // the last is an End, where the comment or the fault starts
  std::string_view comment;   // with its marker
  std::optional<Fault> fault;
};

LexedLine lex(std::string_view line);

// A literal without a sign. Hexadecimal and binary ones may fill all 64 bits.
std::optional<Number> parse_literal(std::string_view text);

bool is_name_character(char c);

// What stands between each `{` and its `}`, of the innermost pairs.
std::vector<std::string_view> placeholders_in(std::string_view text);

class Tokens {
 public:
  explicit Tokens(const LexedLine& line) : line_(line) {}

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  [[nodiscard]] bool at_end() const { return peek().kind == TokenKind::End; }
  // `NAME =` comes next.
  [[nodiscard]] bool at_key() const { return peek().kind == TokenKind::Name && peek(1).is("="); }

  const Token& take();
  bool accept(std::string_view symbol);

  // These fail with "expected ..., found ...", and `fix`.
  void expect(std::string_view symbol, std::string_view fix);
  const Token& expect_name(std::string_view what, std::string_view fix);
  void expect_end(std::string_view fix) const;
  [[noreturn]] void fail_expecting(std::string_view what, std::string_view fix) const;

 private:
  const LexedLine& line_;
  std::size_t next_ = 0;
};

}  // namespace vusim::vasm
