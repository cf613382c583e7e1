#include "isa/asm/parse/launch_parser.h"

#include <fmt/core.h>

#include "isa/asm/limits.h"
#include "isa/diagnostics/spelling.h"

namespace vusim::vasm {
namespace {

constexpr std::string_view kPlaceholderUsage = "write {EXPR} for a value, and {{ or }} for a brace";

class LaunchParser {
 public:
  LaunchParser(ExpressionParser& parser, std::string_view usage)
      : parser_(parser), tokens_(parser.tokens()), usage_(usage) {}

  SourceStatement source() {
    SourceStatement statement;
    do {
      statement.words.push_back(quoted(statement.words.empty() ? "a file name" : "an option"));
    } while (tokens_.accept(","));
    return statement;
  }

  LaunchStatement launch() {
    LaunchStatement statement;
    statement.function = tokens_.peek().kind == TokenKind::Name
                             ? TextTemplate{{std::string(tokens_.take().text)}}
                             : quoted("a function's name, bare or");
    tokens_.expect("(", "write FUNCTION(ARG, ...), and a template instance in quotes: \"k<half>\"");
    statement.arguments = list(")", 0);
    if (tokens_.accept(",")) {
      if (!tokens_.at_key() || lower_case(tokens_.peek().text) != "key") {
        tokens_.fail_expecting("key=", usage_);
      }
      tokens_.take();
      tokens_.take();
      statement.key = parser_.expression();
    }
    return statement;
  }

  LaunchStatement operator_call() {
    LaunchStatement statement{.is_operator = true, .function = quoted("a folder")};
    while (tokens_.accept(",")) statement.arguments.push_back(value(0));
    return statement;
  }

 private:
  TextTemplate quoted(std::string_view what) {
    if (tokens_.peek().kind != TokenKind::String) {
      tokens_.fail_expecting(fmt::format("{} in quotes", what), usage_);
    }
    const Token& token = tokens_.take();
    TextTemplate pieces(1);
    for (std::size_t at = 0; at < token.text.size(); ++at) {
      const std::string_view rest = token.text.substr(at);
      if (rest.starts_with("{{") || rest.starts_with("}}")) {
        pieces.back().text += token.text[at++];
      } else if (rest.starts_with('{')) {
        const std::size_t length = rest.find('}');
        const int column = token.column + 1 + static_cast<int>(at);
        if (length == std::string_view::npos) {
          fail(column, "this '{' is not closed", std::string(kPlaceholderUsage));
        }
        pieces.back().value = placeholder(rest.substr(1, length - 1), column);
        pieces.emplace_back();
        at += length;
      } else {
        pieces.back().text += rest.front();
      }
    }
    return pieces;
  }

  NodeId placeholder(std::string_view text, int brace_column) {
    // The padding gives the tokens their columns in the line.
    const std::string padded = std::string(brace_column, ' ').append(text);
    const LexedLine line = lex(padded);
    if (line.fault) throw Fault(*line.fault);
    Tokens tokens(line);
    const NodeId value = parser_.reading(tokens).expression();
    tokens.expect_end(kPlaceholderUsage);
    return value;
  }

  std::vector<ValueSyntax> list(std::string_view closing, std::size_t depth) {
    if (depth == kMaxNesting) {
      fail(Code::Limit, tokens_.peek().column,
           fmt::format("braces are nested more than {} deep", kMaxNesting), "close each with '}'");
    }
    std::vector<ValueSyntax> values;
    while (!tokens_.peek().is(closing)) {
      values.push_back(value(depth));
      if (!tokens_.accept(",")) break;
    }
    tokens_.expect(closing, "separate the values with commas, and close each bracket");
    return values;
  }

  ValueSyntax value(std::size_t depth) {
    ValueSyntax syntax{.column = tokens_.peek().column};
    if (tokens_.at_key()) {
      syntax.name = tokens_.take().text;
      tokens_.take();
    }
    const Token& first = tokens_.peek();
    const bool is_word = first.kind == TokenKind::Name && !parser_.names().is_value(first.text);
    if (tokens_.accept("{")) {
      syntax.kind = ValueSyntax::Kind::Fields;
      syntax.fields = list("}", depth + 1);
    } else if (first.kind == TokenKind::String) {
      syntax.kind = ValueSyntax::Kind::Text;
      syntax.text = quoted("text");
    } else if (is_word && first.text == "null") {
      tokens_.take();
    } else {
      syntax.kind = ValueSyntax::Kind::Expression;
      const bool is_truth = is_word && (first.text == "true" || first.text == "false");
      syntax.value =
          is_truth ? parser_.literal(std::int64_t{tokens_.take().text == "true"}, first.column)
                   : parser_.expression();
    }
    return syntax;
  }

  ExpressionParser& parser_;
  Tokens& tokens_;
  std::string_view usage_;
};

}  // namespace

SourceStatement parse_source(ExpressionParser& parser, std::string_view usage) {
  return LaunchParser(parser, usage).source();
}

LaunchStatement parse_launch(ExpressionParser& parser, std::string_view usage) {
  return LaunchParser(parser, usage).launch();
}

LaunchStatement parse_operator(ExpressionParser& parser, std::string_view usage) {
  return LaunchParser(parser, usage).operator_call();
}

bool continues_on_next_line(const LexedLine& line) {
  const Tokens tokens(line);
  if (line.fault || !tokens.peek().is(".") || lower_case(tokens.peek(1).text) != "launch") {
    return false;
  }
  int open = 0;
  for (const Token& token : line.tokens) {
    open += static_cast<int>(token.is("(") || token.is("{"));
    open -= static_cast<int>(token.is(")") || token.is("}"));
  }
  return open > 0;
}

}  // namespace vusim::vasm
