#include "isa/asm/parse/directive_parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/asm/parse/launch_parser.h"
#include "isa/diagnostics/spelling.h"

namespace vusim::vasm {
namespace {

struct DirectiveRow {
  Directive directive;
  std::string_view name;
  std::string_view usage;
};

constexpr DirectiveRow kDirectives[] = {
    {Directive::Param, "param", "write .param NAME = EXPR"},
    {Directive::Set, "set", "write .set NAME = EXPR"},
    {Directive::Require, "require", "write .require EXPR"},
    {Directive::Cores, "cores", "write .cores EXPR"},
    {Directive::Include, "include", "write .include \"FILE\""},
    {Directive::Discard, "discard", "write .discard NAME"},
    {Directive::In, "in", "write .in NAME ub|gm TYPE[SHAPE] [pitch=N] [@ ADDRESS] [= DATA]"},
    {Directive::Out, "out", "write .out NAME ub|gm TYPE[SHAPE] [pitch=N] [@ ADDRESS] [= DATA]"},
    {Directive::Buf, "buf", "write .buf NAME ub|gm TYPE[SHAPE] [pitch=N] [@ ADDRESS] [= DATA]"},
    {Directive::Expect, "expect", "write .expect NAME = FORMULA [, rtol=R] [, atol=A]"},
    {Directive::Source, "source", R"(write .source "FILE" [, "OPTION"...])"},
    {Directive::Launch, "launch", "write .launch FUNCTION(ARG, ...) [, key=EXPR]"},
    {Directive::Operator, "operator",
     R"(write .operator "FOLDER", ARG, ... [, ATTRIBUTE=EXPR ...])"},
    {Directive::Rept, "rept", "write .rept COUNT"},
    {Directive::For, "for", "write .for I = FROM, TO [, STEP]"},
    {Directive::While, "while", "write .while EXPR"},
    {Directive::Region, "region", "write .region NAME"},
    {Directive::If, "if", "write .if EXPR"},
    {Directive::Elif, "elif", "write .elif EXPR"},
    {Directive::Else, "else", "write .else on a line of its own, or .elif EXPR"},
    {Directive::Macro, "macro", "write .macro NAME PARAMETER, PARAMETER, ..."},
    {Directive::End, "end", "write .end on a line of its own"},
};

static_assert(std::ranges::is_sorted(kDirectives, {}, &DirectiveRow::directive));

struct DataFunction {
  std::string_view name;
  DataSpec::Kind kind;
  std::size_t arguments;
};

constexpr DataFunction kDataFunctions[] = {{"random", DataSpec::Kind::Random, 2},
                                           {"fill", DataSpec::Kind::Fill, 1},
                                           {"iota", DataSpec::Kind::Iota, 2}};

constexpr std::string_view kDataUsage =
    "write random(LOW, HIGH), fill(V), iota(START, STEP) or {1, 2, 3}";

class DirectiveParser {
 public:
  DirectiveParser(Directive directive, ExpressionParser& parser, std::string_view line)
      : parser_(parser), tokens_(parser.tokens()), usage_(usage_of(directive)), line_(line) {}

  template <class Assignment>
  Assignment assignment(NameTable::Meaning meaning) {
    const NameId name = declare(meaning);
    tokens_.expect("=", usage_);
    return {name, parser_.expression()};
  }

  RequireStatement require() {
    const int begin = tokens_.peek().column;
    return {parser_.expression(), text_from(begin)};
  }

  ForStatement for_loop() {
    ForStatement loop{declare(NameTable::Meaning::Variable)};
    tokens_.expect("=", usage_);
    loop.from = parser_.expression();
    tokens_.expect(",", usage_);
    loop.to = parser_.expression();
    if (tokens_.accept(",")) loop.step = parser_.expression();
    return loop;
  }

  // The name is its site's label.
  RegionStatement region() {
    tokens_.expect_name("the region's name", usage_);
    return {};
  }

  BufferStatement buffer(BufferKind kind) {
    BufferStatement buffer{declare(NameTable::Meaning::Buffer), kind};
    const std::optional<Space> space = find_space(lower_case(tokens_.peek().text));
    if (!space) tokens_.fail_expecting("ub or gm", usage_);
    tokens_.take();
    buffer.space = *space;
    buffer.type = parser_.name("a type", usage_);

    constexpr std::string_view kShapeUsage = "write TYPE[N] or TYPE[ROWS, COLUMNS]";
    tokens_.expect("[", kShapeUsage);
    const bool in_ub = buffer.space == Space::Ub;
    do {
      if (std::ssize(buffer.dimensions) == (in_ub ? 2 : kMaxRank)) {
        fail(tokens_.peek().column,
             in_ub ? "a ub buffer has at most two dimensions"
                   : fmt::format("a buffer has at most {} dimensions", kMaxRank),
             "merge the leading ones, as in TYPE[A * B, COLUMNS]");
      }
      buffer.dimensions.push_back(parser_.expression());
    } while (tokens_.accept(","));
    tokens_.expect("]", kShapeUsage);

    while (accept_key("pitch", buffer.pitch) || accept_address(buffer.address)) continue;
    if (tokens_.accept("=")) parse_data(buffer);
    return buffer;
  }

  ExpectStatement expect() {
    ExpectStatement expectation{parser_.name("a buffer's name", usage_)};
    tokens_.expect("=", usage_);
    const int begin = tokens_.peek().column;
    expectation.formula = parser_.formula();
    expectation.text = text_from(begin);
    while (tokens_.accept(",")) {
      if (accept_key("rtol", expectation.rtol) || accept_key("atol", expectation.atol)) continue;
      tokens_.fail_expecting("rtol= or atol=, once each", usage_);
    }
    return expectation;
  }

 private:
  NameId declare(NameTable::Meaning meaning) {
    return parser_.names().declare(tokens_.expect_name("a name", usage_), meaning);
  }

  // Up to the next token.
  [[nodiscard]] std::string text_from(int column) const {
    const std::string_view text = line_.substr(column - 1, tokens_.peek().column - column);
    return std::string(text.substr(0, text.find_last_not_of(" \t") + 1));
  }

  bool accept_key(std::string_view key, NodeId& value) {
    if (value != NodeId::None || !tokens_.at_key()) return false;
    if (lower_case(tokens_.peek().text) != key) return false;
    tokens_.take();
    tokens_.take();
    value = parser_.expression();
    return true;
  }

  bool accept_address(NodeId& address) {
    if (address != NodeId::None || !tokens_.accept("@")) return false;
    address = parser_.expression();
    return true;
  }

  void parse_data(BufferStatement& buffer) {
    buffer.data_column = tokens_.peek().column;
    if (tokens_.accept("{")) {
      buffer.data = DataSpec::Kind::List;
      do {
        buffer.data_arguments.push_back(parser_.expression());
      } while (tokens_.accept(",") && !tokens_.peek().is("}"));
      return tokens_.expect("}", "write the list on one line, as {1, 2, 3}");
    }
    const std::string name = lower_case(tokens_.peek().text);
    const auto* function = std::ranges::find(kDataFunctions, name, &DataFunction::name);
    if (function == std::end(kDataFunctions)) tokens_.fail_expecting("data", kDataUsage);
    tokens_.take();
    buffer.data = function->kind;
    for (std::size_t i = 0; i < function->arguments; ++i) {
      tokens_.expect(i == 0 ? "(" : ",", kDataUsage);
      buffer.data_arguments.push_back(parser_.expression());
    }
    tokens_.expect(")", kDataUsage);
  }

  ExpressionParser& parser_;
  Tokens& tokens_;
  std::string_view usage_;
  std::string_view line_;
};

}  // namespace

std::optional<Directive> find_directive(std::string_view name) {
  const auto* found = std::ranges::find(kDirectives, lower_case(name), &DirectiveRow::name);
  return found == std::end(kDirectives) ? std::nullopt : std::optional(found->directive);
}

Fault unknown_directive(const Token& name) {
  std::vector<std::string> known;
  for (const DirectiveRow& row : kDirectives) known.push_back(fmt::format(".{}", row.name));
  const std::string written = fmt::format(".{}", name.text);
  return {Code::Syntax, 0, fmt::format("unknown directive {}", quote(written)),
          lower_case(name.text).starts_with("end")
              ? "every block is closed by .end"
              : suggest(written, known, "use " + alternatives(known))};
}

std::string_view usage_of(Directive directive) {
  return kDirectives[static_cast<std::size_t>(directive)].usage;
}

Action parse_directive(Directive directive, ExpressionParser& parser, std::string_view line) {
  DirectiveParser parts(directive, parser, line);
  switch (directive) {
    case Directive::Param:
      return parts.assignment<ParamStatement>(NameTable::Meaning::Param);
    case Directive::Set:
      return parts.assignment<SetStatement>(NameTable::Meaning::Variable);
    case Directive::Require:
      return parts.require();
    case Directive::Cores:
      return CoresStatement{parser.expression()};
    case Directive::Discard:
      return DiscardStatement{parser.name("a buffer's name", usage_of(directive))};
    case Directive::In:
      return parts.buffer(BufferKind::Input);
    case Directive::Out:
      return parts.buffer(BufferKind::Output);
    case Directive::Buf:
      return parts.buffer(BufferKind::Scratch);
    case Directive::Expect:
      return parts.expect();
    case Directive::Source:
      return parse_source(parser, usage_of(directive));
    case Directive::Launch:
      return parse_launch(parser, usage_of(directive));
    case Directive::Operator:
      return parse_operator(parser, usage_of(directive));
    case Directive::Rept:
      return ReptStatement{parser.expression()};
    case Directive::For:
      return parts.for_loop();
    case Directive::While:
      return WhileStatement{parser.expression()};
    case Directive::Region:
      return parts.region();
    case Directive::If:
    case Directive::Elif:
      return BranchStatement{parser.expression()};
    default:
      return BranchStatement{};
  }
}

}  // namespace vusim::vasm
