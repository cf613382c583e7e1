#include "tools/learn/markup.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "tools/explain/prose.h"

namespace vusim::learn {
namespace {

using explain::split;

constexpr std::string_view kDirectivesWithText[] = {"question", "predict", "note", "exercise"};
constexpr std::string_view kLabelMark = " : ";
constexpr std::string_view kRightChoice = "[x] ";

Block directive_block(std::string_view line) {
  const std::size_t end = std::min(line.find(' '), line.size());
  Block block{.directive = std::string(line.substr(1, end - 1)),
              .argument = std::string(line.substr(std::min(end + 1, line.size())))};
  const std::vector<std::string_view> halves = split(block.argument, kLabelMark);
  for (const std::string_view word : split(halves.front(), " ")) {
    if (!word.empty()) block.words.emplace_back(word);
  }
  if (halves.size() > 1) block.label = halves.back();
  return block;
}

Html choice_markup(std::string_view choice) {
  const bool right = choice.starts_with(kRightChoice);
  const std::vector<std::string_view> halves = split(choice.substr(kRightChoice.size()), " => ");
  const Html feedback = html::strong(right ? "Yes. " : "No. ") + inline_markup(halves.back());
  return html::element(
      "label",
      Html::trusted(R"(<input type="radio" name="prediction">)") + inline_markup(halves.front()) +
          html::element("span", feedback, {{"class", right ? "feedback right" : "feedback"}}));
}

}  // namespace

std::vector<Block> blocks_of(std::string_view text) {
  std::vector<Block> blocks;
  bool open = false;
  for (const std::string_view line : split(text, "\n")) {
    if (line.starts_with('@')) {
      blocks.push_back(directive_block(line));
      open = std::ranges::count(kDirectivesWithText, blocks.back().directive) > 0;
    } else if (line.empty()) {
      open = false;
    } else {
      if (!open) blocks.emplace_back();
      open = true;
      std::string& body = blocks.back().text;
      body.append(body.empty() ? "" : "\n").append(line);
    }
  }
  return blocks;
}

Html block_markup(std::string_view text) {
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(
      cmark_parser_new(CMARK_OPT_DEFAULT), cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser.get(), text.data(), text.size());
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
      cmark_parser_finish(parser.get()), cmark_node_free);
  // By default it lets no raw HTML through.
  const std::unique_ptr<char, void (*)(void*)> markup(
      cmark_render_html(document.get(), CMARK_OPT_DEFAULT, nullptr), std::free);
  const Html block = Html::trusted(markup.get());
  return text.starts_with('|') ? html::element("div", block, {{"class", "wide prose"}}) : block;
}

Html inline_markup(std::string_view text) {
  constexpr std::string_view kOpening = "<p>";
  constexpr std::string_view kClosing = "</p>\n";
  const Html block = block_markup(text);
  const std::string& markup = block.markup();
  if (!markup.starts_with(kOpening)) return Html(text);
  return Html::trusted(
      markup.substr(kOpening.size(), markup.size() - kOpening.size() - kClosing.size()));
}

Html prediction(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, "\n- ");
  Html content = html::element("legend", "Predict: " + inline_markup(parts.front()));
  for (std::size_t index = 1; index < parts.size(); ++index) {
    content += choice_markup(parts[index]) + "\n";
  }
  return html::element("fieldset", content) + "\n";
}

}  // namespace vusim::learn
