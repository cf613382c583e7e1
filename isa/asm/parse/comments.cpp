#include "isa/asm/parse/comments.h"

#include <algorithm>

#include "isa/asm/parse/expression_parser.h"
#include "isa/diagnostics/spelling.h"

namespace vusim::vasm {
namespace {

int bracket_change(const Token& token) {
  if (token.is("(") || token.is("[") || token.is("{")) return 1;
  return token.is(")") || token.is("]") || token.is("}") ? -1 : 0;
}

bool ends_in_operand(const std::vector<Token>& tokens) {
  if (tokens.size() < 3) return false;  // a mnemonic, an operand and the End
  const Token& last = tokens[tokens.size() - 2];
  const bool directive_or_suffix = tokens[tokens.size() - 3].is(".");
  if (last.kind == TokenKind::Name) return !directive_or_suffix;
  return last.kind == TokenKind::Literal || last.is(")") || last.is("]");
}

// Takes one operand of an integer expression, with the signs and brackets that open before it.
bool take_integer_operand(Tokens& tokens, const NameTable& names, int& depth) {
  while (true) {
    const Token& token = tokens.take();
    if (token.kind == TokenKind::Literal) return std::holds_alternative<std::int64_t>(token.number);
    if (token.kind == TokenKind::Name) {
      if (!tokens.peek().is("(")) {
        return names.is_value(token.text) || (depth > 0 && find_data_type(token.text));
      }
      if (!is_function(token.text)) return false;
    } else if (token.is("(")) {
      ++depth;
    } else if (!token.is("-") && !token.is("+") && !token.is("~") && !token.is("!")) {
      return false;
    }
  }
}

// An integer expression, then nothing but what could be the rest of the statement.
bool reads_as_divisor(const LexedLine& text, const NameTable& names) {
  Tokens tokens(text);
  int depth = 0;
  while (take_integer_operand(tokens, names, depth)) {
    while (tokens.accept(")")) --depth;
    if (tokens.at_end()) return depth == 0 && !text.fault;
    const Token& joint = tokens.take();
    if (depth == 0 && (joint.is(",") || joint.is("=")) && tokens.peek().kind == TokenKind::Name) {
      const bool more_keys = joint.is(",") && tokens.at_key();
      const bool data = joint.is("=") && (tokens.peek(1).is("("));
      if (more_keys || data) return true;
    }
    if (!is_binary_operator(joint) && !joint.is(",") && !joint.is("?") && !joint.is(":")) break;
  }
  return false;
}

}  // namespace

std::vector<std::string> allowed_codes(std::string_view comment) {
  const auto in_word = [](char c) { return is_name_character(c) || c == '-'; };
  std::vector<std::string> allowed;
  bool listing = false;
  for (auto begin = comment.begin(); begin != comment.end();) {
    const auto end = std::find_if_not(begin, comment.end(), in_word);
    std::string word = lower_case({begin, end});
    if (listing && find_code(word)) {
      allowed.push_back(std::move(word));
    } else {
      listing = word == "allow";
    }
    begin = std::find_if(end, comment.end(), in_word);
  }
  return allowed;
}

bool is_floor_division(const LexedLine& line, const NameTable& names) {
  if (!line.comment.starts_with("//") || !ends_in_operand(line.tokens)) return false;
  int open_brackets = 0;
  for (const Token& token : line.tokens) open_brackets += bracket_change(token);
  const LexedLine rest = lex(line.comment.substr(2));
  if (open_brackets <= 0) return reads_as_divisor(rest, names);
  Tokens tokens(rest);
  return take_integer_operand(tokens, names, open_brackets);
}

}  // namespace vusim::vasm
