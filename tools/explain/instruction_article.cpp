#include <fmt/core.h>

#include "sim/report/phrases.h"
#include "sim/report/timeline_text.h"
#include "tools/explain/articles.h"
#include "tools/explain/instruction_cost.h"
#include "tools/explain/lane_picture.h"
#include "tools/explain/notes.h"
#include "tools/explain/prose.h"
#include "tools/explain/syntax.h"

namespace vusim::explain {
namespace {

constexpr int kOutputPreviewWidth = 60;

Json string_list(const std::vector<std::string>& strings) {
  Json list = Json::array();
  for (const std::string& text : strings) list.push(text);
  return list;
}

Json key_json(const Instruction& row, const Key& key) {
  Json data = Json::object().add("name", key.name).add("meaning", meaning_of(row, key));
  data.add("required", key.required).add("unit", key.unit);
  if (!key.choices.empty()) {
    data.add("default", key.choices[key.fallback]);
    return data.add("choices", string_list({key.choices.begin(), key.choices.end()}));
  }
  if (key.field == Field::PadValue) return data;
  if (!key.required) data.add("default", key.fallback);
  return data.add("min", 0).add("max", key.max);
}

Json row_json(const Instruction& row) {
  Json keys = Json::array();
  for (const Key& key : row.keys) keys.push(key_json(row, key));
  Json data = topic_json("instruction", row.name, row.summary);
  data.add("new_name", row.new_name.empty() ? row.name : row.new_name);
  data.add("mnemonic", row.mnemonic.empty() ? Json() : Json(row.mnemonic));
  data.add("form", form_of(row)).add("operands", string_list(operand_names(row)));
  return data.add("types", string_list(type_names(row))).add("keys", keys);
}

// Assembly joins the call's name and its ReduceType into one word.
std::string newer_call_of(const Instruction& row) {
  if (!is_reduction(row.opcode)) return std::string(row.new_name);
  const std::size_t split = row.new_name.size() - std::string_view("Sum").size();
  std::string type(row.new_name.substr(split));
  std::ranges::transform(type, type.begin(),
                         [](char letter) { return static_cast<char>(std::toupper(letter)); });
  return fmt::format("{}<ReduceType::{}>; in assembly, {}", row.new_name.substr(0, split), type,
                     row.new_name);
}

std::string row_text(const Instruction& row, const std::string& details, const Style& style) {
  Table facts({{}, {}});
  facts.add_row({"Ascend C", std::string(row.name)});
  if (!row.new_name.empty()) facts.add_row({"newer API", newer_call_of(row)});
  if (!row.mnemonic.empty()) facts.add_row({"mnemonic", std::string(row.mnemonic)});
  if (!row.types.empty()) facts.add_row({"types", join(type_names(row), " ")});

  std::string text = style.paint(Tone::Strong, form_of(row)) + "\n" + paragraphs(row.summary);
  if (!details.empty()) text += "\n" + paragraphs(details);
  text += "\n" + facts.text(style);
  if (!row.keys.empty()) text += heading("Keys", style) + key_table(row).text(style);
  if (row.family == Family::Cast) text += heading("Casts", style) + cast_table().text(style);
  return text;
}

std::string outputs_text(const Result& result) {
  std::string text;
  for (const BufferValues& buffer : result.buffers) {
    text += fmt::format("  {} = {}\n", result.program.trace[buffer.buffer].name,
                        values_preview(buffer.values, kOutputPreviewWidth));
  }
  return text;
}

// An instruction that has no lanes shows what it does to the pipes, or else to the outputs.
std::string effect_text(const Instruction& row, const Example& example, const std::string& picture,
                        const Style& style) {
  if (!picture.empty()) {
    return heading("Its lanes (`|` parts the 32-byte blocks, `.` is a lane that is off)", style) +
           indented(picture);
  }
  if (row.family == Family::Sync) return timeline_text(example.result, style);
  return heading("Result", style) + outputs_text(example.result);
}

}  // namespace

Expected<Explanation> instruction_article(const Instruction& row, const Context& context) {
  const std::vector<Example> examples = run_examples(row, context.chip);
  const Example& example = examples.front();
  if (!example.result.ok()) return example.result.diagnostics;
  const std::string details = note_on(row).text;
  const std::string picture = lane_picture(row, example);
  const Explanation cost = instruction_cost(row, examples, context);

  std::string text = row_text(row, details, context.style);
  text += heading("Example", context.style) + indented(example.source);
  text += effect_text(row, example, picture, context.style) + cost.text;
  Json data = row_json(row).add("details", details).add("example", example.source);
  return Explanation{text, data.add("picture", picture).add("cost", cost.json)};
}

}  // namespace vusim::explain
