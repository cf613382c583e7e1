#include "tools/explain/calls.h"

#include <fmt/core.h>

#include "sim/report/phrases.h"
#include "tools/explain/articles.h"
#include "tools/explain/notes.h"
#include "tools/explain/prose.h"

namespace vusim::explain {
namespace {

constexpr std::string_view kCallsFile = "calls.txt";
constexpr std::string_view kStandInRemark =
    "In vusim this is a stand-in: it computes the values with other instructions than the chip "
    "runs, so its cycles are not the chip's. Only the kinds that it uses are listed.";

std::vector<std::string> pieces_of(const std::string& text, std::string_view separator) {
  if (text.empty()) return {};
  const std::vector<std::string_view> pieces = split(text, separator);
  return {pieces.begin(), pieces.end()};
}

std::vector<LibraryCall> read_calls() {
  const std::string usual_declarations = note_on(kCallsFile, "any").part("declare");
  std::vector<LibraryCall> calls;
  for (const std::string& name : note_names(kCallsFile)) {
    if (name == "any") continue;
    const Note note = note_on(kCallsFile, name);
    const std::string declarations = note.part("declare");
    calls.push_back({name, pieces_of(note.part("also"), " "), note.part("summary"), note.text,
                     declarations.empty() ? usual_declarations : declarations,
                     pieces_of(replace_all(note.part("example"), "{name}", name), "\n")});
  }
  return calls;
}

}  // namespace

const std::vector<LibraryCall>& library_calls() {
  static const std::vector<LibraryCall> calls = read_calls();
  return calls;
}

Explanation call_article(const LibraryCall& call, const Context& context) {
  const Note issued = note_on("issued.txt", call.name);
  const bool stand_in = issued.parts.contains("stand-in");
  std::string text = wrap(fmt::format("{} (Ascend C): {}", call.name, call.summary));
  if (!call.details.empty()) text += "\n" + paragraphs(call.details);
  if (stand_in) text += "\n" + paragraphs(kStandInRemark);
  text += heading("What each statement issues, before auto-sync", context.style);

  Json example = Json::array();
  for (std::size_t index = 0; index < call.example.size(); ++index) {
    text += "  " + context.style.paint(Tone::Note, call.example[index]) + "\n";
    Json instructions = Json::array();
    for (const std::string& line : pieces_of(issued.part(std::to_string(index + 1)), "\n")) {
      text += paragraphs(line, 6);
      instructions.push(line);
    }
    example.push(Json::object().add("statement", call.example[index]).add("issues", instructions));
  }
  text += "\n" + wrap("`vusim explain INSTRUCTION` gives the cost of each.");

  Json data = topic_json("call", call.name, call.summary).add("details", call.details);
  data.add("stand_in", stand_in).add("declarations", call.declarations);
  return {text, data.add("example", example)};
}

}  // namespace vusim::explain
