#include "tools/learn/markup.h"

#include <algorithm>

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

// Every other piece between two marks is inside them.
template <class Outside, class Inside>
Html alternate(std::string_view text, std::string_view mark, Outside outside, Inside inside) {
  Html content;
  bool is_inside = false;
  for (const std::string_view piece : split(text, mark)) {
    content += is_inside ? inside(piece) : outside(piece);
    is_inside = !is_inside;
  }
  return content;
}

Html with_code(std::string_view text) {
  return alternate(
      text, "`", [](std::string_view piece) { return Html(piece); },
      [](std::string_view piece) { return html::code(piece); });
}

Html list_markup(std::string_view text) {
  std::vector<Html> items;
  for (const std::string_view item : split(text, "\n- ")) items.push_back(inline_markup(item));
  return html::list(items);
}

// The first row has the headings, and every column but the first holds figures.
Html table_markup(std::string_view text) {
  std::vector<Column> columns;
  std::vector<std::vector<Html>> rows;
  for (const std::string_view line : split(text, "\n| ")) {
    const std::vector<std::string_view> cells = split(line, " | ");
    if (columns.empty()) {
      for (const std::string_view cell : cells) {
        columns.push_back({std::string(cell), columns.empty() ? Align::Left : Align::Right});
      }
      continue;
    }
    rows.emplace_back();
    for (const std::string_view cell : cells) rows.back().push_back(inline_markup(cell));
  }
  return html::table(columns, rows);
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

Html inline_markup(std::string_view text) {
  return alternate(text, "**", with_code,
                   [](std::string_view piece) { return html::strong(with_code(piece)); });
}

Html block_markup(std::string_view text) {
  const std::string_view after_mark = text.substr(std::min(text.find(' ') + 1, text.size()));
  if (text.starts_with("## ")) return html::heading(inline_markup(after_mark));
  if (text.starts_with("- ")) return list_markup(after_mark);
  if (text.starts_with("| ")) return table_markup(after_mark);
  if (text.starts_with("> ")) return html::callout(inline_markup(after_mark));
  if (text.starts_with("$ "))
    return html::code_block(explain::replace_all(after_mark, "\n$ ", "\n"));
  return html::paragraph(inline_markup(text));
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
