#include "isa/asm/parse/instruction_parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/asm/parse/words.h"
#include "isa/diagnostics/spelling.h"
#include "isa/trace/describe.h"

namespace vusim::vasm {
namespace {

// Ascend C names a type for the reductions' registers too, though they know their own.
std::size_t suffix_count(const Instruction& row) {
  if (has_two_types(row.opcode)) return 2;
  return !row.types.empty() || row.traits.latch ? 1 : 0;
}

const Key* key_named(const Instruction& row, std::string_view name) {
  const auto found = std::ranges::find(row.keys, name, &Key::name);
  return found == row.keys.end() ? nullptr : &*found;
}

class InstructionParser {
 public:
  InstructionParser(const Instruction& row, ExpressionParser& parser)
      : row_(row), parser_(parser), tokens_(parser.tokens()), statement_{&row} {}

  InstructionStatement parse() {
    parse_suffixes();
    for (const Argument argument : row_.arguments) {
      if (is_list(argument)) {
        parse_list(argument);
        continue;
      }
      if (operand_count_ > 0) expect(",");
      parse_argument(argument);
    }
    while (!tokens_.at_end()) parse_key();
    for (const Key& key : row_.keys) {
      if (!key.required || has_key(key.field)) continue;
      fail(tokens_.peek().column, fmt::format("{} needs {}=", row_.name, key.name), usage());
    }
    return std::move(statement_);
  }

 private:
  [[nodiscard]] std::string usage() const { return "write " + usage_of(row_); }
  void expect(std::string_view symbol) {
    if (!tokens_.accept(symbol)) tokens_.expect(symbol, usage());
  }
  void push(NodeId operand) { statement_.operands.at(operand_count_++) = operand; }
  [[nodiscard]] bool has_key(Field field) const {
    return std::ranges::any_of(statement_.keys,
                               [&](const KeyArgument& given) { return given.key->field == field; });
  }

  void parse_suffixes() {
    const std::size_t most = suffix_count(row_);
    for (std::size_t count = 0; tokens_.peek().is("."); ++count) {
      const int column = tokens_.take().column;
      if (count == most) {
        constexpr std::string_view kAmounts[] = {"no type", "one type", "two types"};
        fail(column, fmt::format("{} takes {} as a suffix", row_.name, kAmounts[most]),
             "remove this one");
      }
      statement_.suffixes[count] = parser_.name("a type", "write a suffix as in Add.f32");
    }
  }

  // A macro's parameter stands for a word that is known only when the macro is called.
  template <class Kind>
  NodeId parse_word(const Kind& kind, std::string_view what) {
    const Token& token = tokens_.peek();
    if (token.kind != TokenKind::Name) tokens_.fail_expecting(what, usage());
    if (parser_.names().find_parameter(token.text) != NameId::None) return parser_.name(what, "");
    const Name word{std::string(token.text), lower_case(token.text)};
    return parser_.literal(decode_word(kind, word, token.column), tokens_.take().column);
  }

  void parse_argument(Argument argument) {
    const std::string_view what = placeholder(row_, argument);
    if (tokens_.at_end() || (tokens_.at_key() && argument != Argument::Assignment)) {
      tokens_.fail_expecting(what, usage());
    }
    const bool is_word =
        argument == Argument::Pipe || argument == Argument::Flag || argument == Argument::Switch;
    push(is_word ? parse_word(argument, what) : parser_.expression());

    if (argument == Argument::Flag || argument == Argument::Assignment) {
      expect(argument == Argument::Flag ? "," : "=");
      push(parser_.expression());
    } else if (argument == Argument::Mask && tokens_.accept(",")) {
      push(parser_.expression());
    }
  }

  void parse_list(Argument argument) {
    while (tokens_.peek().is(",") && !tokens_.peek(2).is("=")) {
      tokens_.take();
      statement_.listed.push_back(parser_.expression());
    }
    const std::size_t count = statement_.listed.size();
    if (argument == Argument::BlockLists && count != 0 && count != 2 * kListedBlocks - 2) {
      fail(tokens_.peek().column,
           fmt::format("{} takes one pair of dst and src, or {} pairs", row_.name, kListedBlocks),
           usage());
    }
    if (argument == Argument::SortedLists &&
        (count % 2 == 0 || count < 3 || count >= 2 * kMostMergedLists)) {
      fail(tokens_.peek().column,
           fmt::format("{} takes 2 to {} lists, each with its length", row_.name, kMostMergedLists),
           usage());
    }
  }

  // Whether the last operand is a SCALAR shows only later, so either form's keys will do here.
  [[nodiscard]] const Key& find_key(const Token& token) const {
    const std::string name = lower_case(token.text);
    const Key* key = key_named(row_, name);
    if (const std::optional<Opcode> other = scalar_form(row_.opcode); other && key == nullptr) {
      key = key_named(instruction(*other), name);
    }
    if (key != nullptr) return *key;
    std::vector<std::string> known;
    for (const Key& candidate : row_.keys) known.emplace_back(candidate.name);
    fail(token.column, fmt::format("{} has no key {}", row_.name, quote(token.text)),
         suggest(name, known, known.empty() ? "it takes no keys" : "use " + alternatives(known)));
  }

  void parse_key() {
    tokens_.accept(",");
    if (!tokens_.at_key()) {
      tokens_.fail_expecting(row_.keys.empty() ? "the end of the statement" : "KEY=VALUE", usage());
    }
    const Token& name = tokens_.take();
    const Key& key = find_key(name);
    if (has_key(key.field)) {
      fail(name.column, fmt::format("{} is given twice", key.name), "keep one of them");
    }
    tokens_.take();
    statement_.keys.push_back(
        {&key, key.choices.empty() ? parser_.expression() : parse_choice(key)});
  }

  NodeId parse_choice(const Key& key) {
    if (tokens_.peek().kind == TokenKind::Name) return parse_word(key, key.name);
    tokens_.fail_expecting("a word",
                           "write " + alternatives({key.choices.begin(), key.choices.end()}));
  }

  const Instruction& row_;
  ExpressionParser& parser_;
  Tokens& tokens_;
  InstructionStatement statement_;
  std::size_t operand_count_ = 0;
};

}  // namespace

InstructionStatement parse_instruction(const Instruction& row, ExpressionParser& parser) {
  return InstructionParser(row, parser).parse();
}

std::string_view placeholder(const Instruction& row, Argument argument) {
  switch (argument) {
    case Argument::Scalar:
      return "SCALAR";
    case Argument::ResultRegister:
      return "REGISTER";
    case Argument::Mask:
      return "N | HIGH, LOW";
    case Argument::Switch:
      return "on | off";
    case Argument::Pipe:
      return "V | MTE2 | MTE3 | ALL";
    case Argument::Flag:
      return "FROM_TO, ID";
    case Argument::Assignment:
      return "REGISTER = EXPR";
    case Argument::BlockLists:
      return "[dst, src]...";
    case Argument::SortedLists:
      return "RECORDS, list, RECORDS...";
    default:
      return name_of(row.opcode, static_cast<Role>(argument));
  }
}

std::string usage_of(const Instruction& row) {
  std::string usage(row.name);
  std::string_view separator = " ";
  for (const Argument argument : row.arguments) {
    usage += fmt::format("{}{}", separator, placeholder(row, argument));
    separator = ", ";
  }
  for (const Key& key : row.keys) {
    if (key.required) usage += fmt::format(", {}=...", key.name);
  }
  return usage;
}

}  // namespace vusim::vasm
