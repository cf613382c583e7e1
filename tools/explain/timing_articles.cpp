// The topics about time: the chip's parameters and the reasons for a stall.
#include <fmt/core.h>

#include <algorithm>

#include "sim/report/phrases.h"
#include "tools/explain/articles.h"
#include "tools/explain/instruction_cost.h"
#include "tools/explain/notes.h"
#include "tools/explain/prose.h"

namespace vusim::explain {
namespace {

std::vector<std::string> instructions_timed_by(const ChipParameter& parameter, const Chip& chip) {
  const auto index = static_cast<std::size_t>(&parameter - chip.parameters().data());
  std::vector<std::string> names;
  for (const Instruction& row : instructions()) {
    if (row.family == Family::Discard) continue;
    if (parameters_behind(row, run_examples(row, chip))[index]) names.emplace_back(row.name);
  }
  return names;
}

std::string range_text(const ValueRange& range) {
  return fmt::format("{} from {} to {}", range.whole ? "a whole number" : "any number", range.min,
                     range.max);
}

}  // namespace

std::string parameter_text(const ChipParameter& parameter) {
  return paragraphs(fmt::format("{} = {} {}, {}", parameter.key, parameter.value, parameter.unit,
                                name_of(parameter.tag))) +
         paragraphs(printable(parameter.source), 6);
}

Json parameter_json(const ChipParameter& parameter) {
  Json data = topic_json("parameter", parameter.key, parameter.description);
  data.add("value", parameter.value).add("unit", parameter.unit);
  return data.add("tag", name_of(parameter.tag)).add("source", parameter.source);
}

Expected<Explanation> parameter_article(const ChipParameter& parameter, const Context& context) {
  const Style& style = context.style;
  const ValueRange range = range_of(parameter);
  const std::vector<std::string> timed = instructions_timed_by(parameter, context.chip);

  std::string text = wrap(fmt::format("{} (timing parameter): {} {} on {}", parameter.key,
                                      parameter.value, parameter.unit, context.chip.name()));
  text += paragraphs(printable(parameter.description));
  text += heading("How well it is known", style);
  text += paragraphs(note_on("timing.txt", name_of(parameter.tag)).text);
  text += paragraphs("Source: " + printable(parameter.source));
  if (!timed.empty()) text += heading("It times", style) + paragraphs(join(timed, ", "));
  text += heading("What if", style);
  text += paragraphs(fmt::format("`--set {}=VALUE` changes it for one command; VALUE is {}.",
                                 parameter.key, range_text(range)));

  Json names = Json::array();
  for (const std::string& name : timed) names.push(name);
  Json data = parameter_json(parameter).add("chip", context.chip.name());
  data.add("min", range.min).add("max", range.max).add("whole", range.whole);
  return Explanation{text, data.add("instructions", names)};
}

std::string stall_summary(StallReason reason) {
  return note_on("timing.txt", name_of(reason)).part("summary");
}

Expected<Explanation> stall_article(StallReason reason, const Context& context) {
  const Note note = note_on("timing.txt", name_of(reason));
  const std::string program = note.part("shipped");
  const Expected<std::string> source = shipped_text(context.programs_folder, program);
  if (!source) return source.errors();
  const Result result = run_source(program, *source, {.chip = context.chip});
  const Timing& timing = result.timing;
  const Pipe pipe = std::ranges::max(
      kPipes, {}, [&](Pipe one) { return timing.pipes[index_of(one)].split[reason]; });
  const Cycles stalled = timing.pipes[index_of(pipe)].split[reason];

  const Style& style = context.style;
  std::string text =
      wrap(fmt::format("{} (stall reason): {}", name_of(reason), note.part("summary")));
  text += "\n" + paragraphs(note.text) + heading("Example", style);
  text += fmt::format("  $ vusim run {}\n", program);
  if (result.ran) {
    text += paragraphs(fmt::format("{} loses {} of the {} modelled cycles to it.", name_of(pipe),
                                   grouped(stalled), grouped(timing.cycles)));
  }
  text += heading("To lose less", style) + paragraphs(note.part("fix"));

  Json example = Json::object().add("program", program).add("pipe", name_of(pipe));
  example.add("stalled", stalled).add("cycles", timing.cycles);
  Json data = topic_json("stall", name_of(reason), note.part("summary"));
  data.add("details", note.text).add("example", example);
  return Explanation{text, data.add("fix", note.part("fix"))};
}

}  // namespace vusim::explain
