// The manual's page on the instructions, as Markdown.
#include <fmt/core.h>

#include "tools/explain/lane_picture.h"
#include "tools/explain/notes.h"
#include "tools/explain/prose.h"
#include "tools/explain/syntax.h"
#include "tools/explain/topics.h"

namespace vusim::explain {
namespace {

std::string markdown_row(const std::vector<std::string>& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) line += fmt::format(" {} |", replace_all(cell, "|", "\\|"));
  return line + "\n";
}

// The first column is code.
std::string markdown_table(const Table& table) {
  std::vector<std::string> headings;
  std::string rule = "|";
  for (const Column& column : table.columns()) {
    headings.push_back(column.heading);
    rule += "---|";
  }
  std::string text = "\n" + markdown_row(headings) + rule + "\n";
  for (const std::vector<Cell>& row : table.rows()) {
    std::vector<std::string> cells;
    for (const Cell& cell : row) cells.push_back(cells.empty() ? "`" + cell.text + "`" : cell.text);
    text += markdown_row(cells);
  }
  return text;
}

std::string other_names(const Instruction& row) {
  std::vector<std::string> names;
  for (const std::string_view name : {row.mnemonic, row.new_name}) {
    if (!name.empty()) names.push_back(fmt::format("`{}`", name));
  }
  return join(names, ", ");
}

// One table for each run of instructions that have the same keys.
std::string reference_keys(const std::vector<const Instruction*>& rows) {
  std::string text;
  for (std::size_t first = 0, end = 0; first < rows.size(); first = end) {
    const std::string keys = markdown_table(key_table(*rows[first]));
    std::vector<std::string> names;
    while (end < rows.size() && markdown_table(key_table(*rows[end])) == keys) {
      names.emplace_back(rows[end++]->name);
    }
    if (rows[first]->keys.empty()) continue;
    const bool of_all = names.size() == rows.size();
    text += (of_all ? "" : "\n" + wrap(fmt::format("Keys of {}:", join(names, ", ")))) + keys;
  }
  return text;
}

std::string reference_section(const std::vector<const Instruction*>& rows) {
  const Instruction& first = *rows.front();
  const Note note = note_on("reference.txt", first.name);
  std::string text = fmt::format("\n## {}\n", note.part("title"));
  if (!note.text.empty()) text += "\n" + note.text + "\n";

  Table table({{"instruction"}, {"other names"}, {"types"}, {"does"}});
  for (const Instruction* row : rows) {
    table.add_row(
        {form_of(*row), other_names(*row), join(type_names(*row), " "), std::string(row->summary)});
  }
  text += markdown_table(table) + reference_keys(rows);
  if (first.family == Family::Cast) text += markdown_table(cast_table());
  const std::string picture = lane_picture(first, run_examples(first, default_chip()).front());
  if (!picture.empty()) text += fmt::format("\n```text\n{}\n{}```\n", first.name, picture);
  return text;
}

}  // namespace

std::string instruction_reference() {
  std::vector<std::vector<const Instruction*>> families;
  for (const Instruction& row : instructions()) {
    if (row.family == Family::Discard) continue;
    if (families.empty() || families.back().front()->family != row.family) families.emplace_back();
    families.back().push_back(&row);
  }
  std::string page = note_on("reference.txt", "introduction").text + "\n";
  for (const auto& rows : families) page += reference_section(rows);
  return page;
}

}  // namespace vusim::explain
