#include "tools/explain/notes.h"

#include <fmt/core.h>

#include <stdexcept>

#include <algorithm>
#include "isa/io/embedded_file.h"
#include "tools/explain/prose.h"

namespace vusim {

std::span<const EmbeddedFile> explain_texts();

namespace explain {
namespace {

constexpr std::string_view kNoteMark = "== ";
constexpr std::string_view kPartMark = "-- ";

void drop_final_line_ends(std::string& text) { text.erase(text.find_last_not_of('\n') + 1); }

bool starts_note_on(std::string_view line, std::string_view name) {
  return line.starts_with(kNoteMark) &&
         fmt::format("{} ", line).find(fmt::format(" {} ", name)) != std::string::npos;
}

}  // namespace

std::string Note::part(std::string_view name) const {
  const auto found = parts.find(name);
  return found == parts.end() ? "" : found->second;
}

std::vector<std::string> note_names(std::string_view file) {
  std::vector<std::string> names;
  for (const std::string_view line : split(find_file(explain_texts(), file)->content, "\n")) {
    if (!line.starts_with(kNoteMark)) continue;
    for (const std::string_view name : split(line.substr(kNoteMark.size()), " "))
      names.emplace_back(name);
  }
  return names;
}

std::optional<Note> find_note(std::string_view file, std::string_view name) {
  Note note;
  std::string* open_text = nullptr;
  for (const std::string_view line : split(find_file(explain_texts(), file)->content, "\n")) {
    if (open_text == nullptr) {
      if (starts_note_on(line, name)) open_text = &note.text;
    } else if (line.starts_with(kNoteMark)) {
      break;
    } else if (line.starts_with(kPartMark)) {
      open_text = &note.parts[std::string(line.substr(kPartMark.size()))];
    } else {
      open_text->append(line).push_back('\n');
    }
  }
  if (open_text == nullptr) return std::nullopt;
  drop_final_line_ends(note.text);
  for (auto& part : note.parts) drop_final_line_ends(part.second);
  return note;
}

Note note_on(std::string_view file, std::string_view name) {
  std::optional<Note> note = find_note(file, name);
  if (!note) throw std::logic_error(fmt::format("{} has no note on {}", file, name));
  return std::move(*note);
}

Note note_on(const Instruction& row) {
  constexpr std::string_view kFile = "instructions.txt";
  if (std::optional<Note> own = find_note(kFile, row.name)) return std::move(*own);
  const std::string_view first =
      std::ranges::find(instructions(), row.family, &Instruction::family)->name;
  return {.parts = {{"example", note_on(kFile, first).part("example")}}};
}

}  // namespace explain
}  // namespace vusim
