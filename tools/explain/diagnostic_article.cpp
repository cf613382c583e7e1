#include <fmt/core.h>

#include "sim/report/diagnostic_text.h"
#include "sim/report/phrases.h"
#include "tools/explain/articles.h"
#include "tools/explain/examples.h"
#include "tools/explain/notes.h"
#include "tools/explain/prose.h"

namespace vusim::explain {
namespace {

struct FaultyExample {
  std::string file;  // empty if the commands need none
  std::string source;
  std::string commands;
  std::string report;    // what the run says of this code; only for an assembly program
  std::string repaired;  // the name of a shipped program
};

Expected<FaultyExample> faulty_example(const Note& note, Code code, const Context& context) {
  if (!note.part("commands").empty()) {
    const std::string kernel = note.part("kernel");
    return FaultyExample{kernel.empty() ? "" : "example.asc", kernel, note.part("commands")};
  }
  FaultyExample example{"example.vasm", note.part("example"), "vusim run example.vasm"};
  if (const std::string shipped = note.part("shipped"); !shipped.empty()) {
    const Expected<std::string> text = shipped_text(context.programs_folder, shipped);
    if (!text) return text.errors();
    example = {shipped + ".vasm", *text, "vusim run " + shipped, "", shipped + "-fixed"};
  }
  Diagnostics found = run_source(example.file, example.source, {.chip = context.chip}).diagnostics;
  std::erase_if(found, [&](const Diagnostic& one) { return one.code != code; });
  example.report = diagnostics_text(found);
  return example;
}

std::string standing_of_code(const CodeInfo& code) {
  const std::string effect =
      code.status == ExitStatus::Ok
          ? "A warning: the run still passes, unless --werror is given."
          : fmt::format("An error, with exit status {}.", static_cast<int>(code.status));
  if (!code.waivable) return effect + " It cannot be waived.";
  return fmt::format("{0} `--allow {1}` waives it, as the comment `allow {1}` does for one line.",
                     effect, code.name);
}

std::string faulty_example_text(const FaultyExample& example, const Style& style) {
  std::string text = heading(example.file.empty() ? "Example" : "Example: " + example.file, style);
  if (!example.source.empty()) text += indented(example.source) + "\n";
  text += indented("$ " + replace_all(example.commands, "\n", "\n$ "));
  return example.report.empty() ? text : text + indented(example.report);
}

}  // namespace

Expected<Explanation> diagnostic_article(const CodeInfo& code, const Context& context) {
  const Note note = note_on("diagnostics.txt", code.name);
  const Expected<FaultyExample> example = faulty_example(note, code.code, context);
  if (!example) return example.errors();

  const Style& style = context.style;
  std::string text = wrap(fmt::format("{} (diagnostic): {}", code.name, code.summary));
  text += "\n" + paragraphs(note.text + "\n\n" + standing_of_code(code));
  text += faulty_example_text(*example, style);
  text += heading("Fix", style) + paragraphs(note.part("fix"));
  if (!example->repaired.empty()) {
    text += fmt::format("\n  The example, repaired: {}.vasm\n", example->repaired);
  }

  Json commands = Json::array();
  for (const std::string_view command : split(example->commands, "\n")) commands.push(command);
  Json shown = Json::object().add("file", example->file).add("source", example->source);
  shown.add("commands", commands).add("report", example->report).add("repaired", example->repaired);
  Json data = topic_json("diagnostic", code.name, code.summary);
  data.add("severity", code.status == ExitStatus::Ok ? "warning" : "error");
  data.add("exit_status", static_cast<int>(code.status)).add("waivable", code.waivable);
  return Explanation{
      text, data.add("details", note.text).add("example", shown).add("fix", note.part("fix"))};
}

}  // namespace vusim::explain
