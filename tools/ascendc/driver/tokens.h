// Just enough of a C++ tokenizer to find launches and functions in a source.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <map>
#include "isa/diagnostics/diagnostic.h"

namespace vusim::cc {

// A name, a number, a literal, `::`, `->` or one character of punctuation.
struct Token {
  std::string_view text;  // within the source
  std::string_view file;  // quoted, as the preprocessor's last line marker has it
  int line = 1;
  bool in_system_header = false;

  [[nodiscard]] bool is_name() const;
  [[nodiscard]] Place place() const;
};

class Tokens {
 public:
  using Files = std::map<std::string, bool>;  // with whether each is a system header

  // Leaves out comments and directives. The source must outlive the tokens.
  explicit Tokens(std::string_view source);

  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  // Those that its line markers name, whether or not a token comes from them.
  [[nodiscard]] const Files& files() const { return files_; }
  // An empty token beyond either end.
  const Token& operator[](std::size_t index) const {
    return index < size() ? tokens_[index] : none_;
  }
  [[nodiscard]] bool is(std::size_t index, std::string_view text) const {
    return (*this)[index].text == text;
  }
  // Three of this character with nothing between them.
  [[nodiscard]] bool is_triple(std::size_t index, char character) const;

  // The other end of the round, square or curly bracket at `index`.
  [[nodiscard]] std::optional<std::size_t> partner(std::size_t index) const;
  // Tokens [begin, end) on one line.
  [[nodiscard]] std::string spelling(std::size_t begin, std::size_t end) const;

 private:
  std::vector<Token> tokens_;
  Files files_;
  Token none_;
};

// As a C++ string literal.
std::string literal(std::string_view text);

}  // namespace vusim::cc
