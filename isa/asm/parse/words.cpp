#include "isa/asm/parse/words.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/asm/fault.h"

namespace vusim::vasm {
namespace {

constexpr std::string_view kLoweredPipes[] = {"s", "v", "mte2", "mte3", "all"};
constexpr std::string_view kSwitchWords[] = {"off", "on"};

std::optional<std::int64_t> position_in(std::span<const std::string_view> words,
                                        std::string_view word) {
  const auto found = std::ranges::find(words, word);
  return found == words.end() ? std::nullopt : std::optional(found - words.begin());
}

[[noreturn]] void fail_word(std::string_view what, const Name& word, int column,
                            const std::vector<std::string>& choices) {
  fail(column, fmt::format("unknown {} {}", what, quote(word.text)),
       suggest(word.text, choices, "write " + alternatives(choices)));
}

std::int64_t decode_pipe(const Name& word, int column) {
  constexpr std::string_view kPrefix = "pipe_";
  std::string_view name = word.lowered;
  if (name.starts_with(kPrefix)) name.remove_prefix(kPrefix.size());
  if (const auto pipe = position_in(kLoweredPipes, name)) return *pipe;
  fail_word("pipe", word, column, {"V", "MTE2", "MTE3", "ALL"});
}

std::int64_t decode_flag_pipes(const Name& word, int column) {
  const std::string_view name = word.lowered;
  if (const std::size_t joint = name.find('_'); joint != std::string_view::npos) {
    const auto pipes = std::span(kLoweredPipes).first(kPipeCount);
    const auto from = position_in(pipes, name.substr(0, joint));
    const auto to = position_in(pipes, name.substr(joint + 1));
    if (from && to) return *from * static_cast<std::int64_t>(kPipeCount) + *to;
  }
  std::vector<std::string> pairs;
  for (const Pipe from : kPipes) {
    for (const Pipe to : kPipes) {
      if (from != to) pairs.push_back(fmt::format("{}_{}", name_of(from), name_of(to)));
    }
  }
  fail_word("pair of pipes", word, column, pairs);
}

}  // namespace

std::int64_t decode_word(Argument argument, const Name& word, int column) {
  if (argument == Argument::Pipe) return decode_pipe(word, column);
  if (argument == Argument::Flag) return decode_flag_pipes(word, column);
  if (const auto on = position_in(kSwitchWords, word.lowered)) return *on;
  fail_word("setting", word, column, {"on", "off"});
}

std::int64_t decode_word(const Key& key, const Name& word, int column) {
  if (const auto choice = position_in(key.choices, word.lowered)) return *choice;
  fail_word(key.name, word, column, {key.choices.begin(), key.choices.end()});
}

Flag flag_from_code(std::int64_t code, std::uint8_t id) {
  return {kPipes[code / kPipeCount], kPipes[code % kPipeCount], id};
}

}  // namespace vusim::vasm
