#include "tools/explain/topics.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "isa/diagnostics/spelling.h"
#include "sim/report/phrases.h"
#include "tools/explain/articles.h"
#include "tools/explain/calls.h"
#include "tools/explain/prose.h"

namespace vusim::explain {
namespace {

struct Topic {
  std::string name;
  std::string summary;
  std::function<Expected<Explanation>()> article;
  const Instruction* row = nullptr;
  std::vector<std::string> other_names;
};

struct TopicGroup {
  std::string_view kind;
  std::string_view name;
  std::string_view title;
  std::vector<Topic> topics;
};

// Their articles refer to `context`.
std::vector<TopicGroup> topic_groups(const Context& context) {
  TopicGroup rows{"instruction", "instructions", "Instructions", {}};
  for (const Instruction& row : instructions()) {
    if (row.family == Family::Discard) continue;
    rows.topics.push_back({std::string(row.name), std::string(row.summary),
                           [&] { return instruction_article(row, context); }, &row});
  }
  TopicGroup findings{"diagnostic", "diagnostics", "Diagnostics", {}};
  for (const CodeInfo& code : codes()) {
    findings.topics.push_back({std::string(code.name), std::string(code.summary),
                               [&] { return diagnostic_article(code, context); }});
  }
  TopicGroup stalls{"stall", "stalls", "Stall reasons", {}};
  for (std::size_t index = 0; index < kStallReasonCount; ++index) {
    const auto reason = static_cast<StallReason>(index);
    stalls.topics.push_back({std::string(name_of(reason)), stall_summary(reason),
                             [&context, reason] { return stall_article(reason, context); }});
  }
  TopicGroup parameters{"parameter", "parameters", "Timing parameters", {}};
  for (const ChipParameter& parameter : context.chip.parameters()) {
    parameters.topics.push_back({parameter.key, parameter.description,
                                 [&] { return parameter_article(parameter, context); }});
  }
  TopicGroup calls{"call", "calls", "Ascend C calls that are not one instruction", {}};
  for (const LibraryCall& call : library_calls()) {
    calls.topics.push_back({call.name, call.summary, [&] { return call_article(call, context); },
                            nullptr, call.other_names});
  }
  return {rows, findings, stalls, parameters, calls};
}

void push_summaries(Json& list, const TopicGroup& group) {
  for (const Topic& topic : group.topics) {
    list.push(topic_json(group.kind, topic.name, topic.summary));
  }
}

Explanation list_group(const TopicGroup& group, const Style& style) {
  std::size_t width = 0;
  for (const Topic& topic : group.topics) width = std::max(width, topic.name.size());
  Explanation list{style.paint(Tone::Strong, group.title) + "\n", Json::array()};
  for (const Topic& topic : group.topics) {
    const std::string label = fmt::format("  {:{}}  ", topic.name, width);
    list.text += label + wrap(topic.summary, display_width(label));
  }
  push_summaries(list.json, group);
  return list;
}

// The newer API has one call for several instructions, as `ReduceRepeat<ReduceType::SUM>`.
bool is_typed_call_of(const Instruction& row, std::string_view name) {
  const auto is_call = [&](const char* type) { return row.new_name == std::string(name) + type; };
  return name.starts_with("Reduce") &&
         std::ranges::any_of(std::array{"Sum", "Max", "Min"}, is_call);
}

// An instruction answers to all its names. Other topics ignore case, and `_` against `-`.
bool is_called(const Topic& topic, std::string_view name) {
  const Instruction* row = find_instruction(name);
  if (row != nullptr && row->name == topic.name) return true;
  if (topic.row != nullptr && is_typed_call_of(*topic.row, name)) return true;
  const auto is_it = [&](std::string_view known) {
    return replace_all(lower_case(known), "_", "-") == replace_all(lower_case(name), "_", "-");
  };
  return is_it(topic.name) || std::ranges::any_of(topic.other_names, is_it);
}

Diagnostic unknown_topic(std::string_view name, const std::vector<TopicGroup>& groups) {
  constexpr std::size_t kMostOffers = 8;
  std::vector<std::string> names;
  for (const TopicGroup& group : groups) {
    names.emplace_back(group.name);
    for (const Topic& topic : group.topics) {
      names.push_back(topic.name);
      names.insert(names.end(), topic.other_names.begin(), topic.other_names.end());
    }
  }
  std::vector<std::string> offers;
  for (const std::string& known : names) {
    const bool contains_it = lower_case(known).find(lower_case(name)) != std::string::npos;
    if (contains_it && !name.empty() && offers.size() < kMostOffers) offers.push_back(known);
  }
  for (const Instruction& row : instructions()) {
    for (const std::string_view other : {row.mnemonic, row.new_name}) {
      if (!other.empty()) names.emplace_back(other);
    }
  }
  const std::optional<std::string> nearest = nearest_name(name, names);
  if (offers.empty() && nearest) offers.push_back(*nearest);
  return diagnose(Code::Input, Place{}, fmt::format("there is no topic '{}'", name),
                  offers.empty() ? "`vusim explain` lists the topics"
                                 : fmt::format("did you mean {}?", join(offers, " or ")));
}

}  // namespace

Explanation list_topics(const Context& context) {
  Explanation list{wrap("`vusim explain NAME` explains one of these. `vusim explain instructions` "
                        "(or diagnostics, stalls, parameters, calls) gives a line on each."),
                   Json::array()};
  for (const TopicGroup& group : topic_groups(context)) {
    std::vector<std::string> names;
    for (const Topic& topic : group.topics) names.push_back(topic.name);
    list.text += heading(group.title, context.style) + paragraphs(join(names, ", "));
    push_summaries(list.json, group);
  }
  return list;
}

Expected<Explanation> explain_topic(std::string_view name, const Context& context) {
  constexpr std::string_view kNamespace = "AscendC::";
  if (name.starts_with(kNamespace)) name.remove_prefix(kNamespace.size());
  const std::vector<TopicGroup> groups = topic_groups(context);
  std::vector<std::string> texts;
  Json articles = Json::array();
  for (const TopicGroup& group : groups) {
    if (lower_case(name) == group.name) return list_group(group, context.style);
    for (const Topic& topic : group.topics) {
      if (!is_called(topic, name)) continue;
      const Expected<Explanation> article = topic.article();
      if (!article) return article.errors();
      texts.push_back(article->text);
      articles.push(article->json);
    }
  }
  if (texts.empty()) return unknown_topic(name, groups);
  return Explanation{join(texts, "\n"), articles};
}

}  // namespace vusim::explain
