#include <fmt/core.h>

#include <algorithm>

#include "sim/report/text.h"
#include "tools/options/arguments.h"

namespace vusim {
namespace {

constexpr int kHelpColumn = 28;

std::string option_help(const Option& option) {
  const std::string label = "  " + option_label(option);
  const bool fits = std::ssize(label) + 2 <= kHelpColumn;
  const std::string start = fits ? fmt::format("{:{}}", label, kHelpColumn)
                                 : fmt::format("{}\n{:{}}", label, "", kHelpColumn);
  return start + wrap(option.help, kHelpColumn);
}

std::string groups_help(const std::vector<OptionGroup>& groups) {
  std::string text;
  std::vector<std::string_view> shown;
  for (const OptionGroup& first : groups) {
    if (std::ranges::find(shown, first.title) != shown.end()) continue;
    shown.push_back(first.title);
    text += fmt::format("\n{}:\n", first.title);
    for (const OptionGroup& group : groups) {
      if (group.title != first.title) continue;
      for (const Option& option : group.options) text += option_help(option);
    }
  }
  return text;
}

}  // namespace

std::string option_label(const Option& option) {
  std::string label = option.alias.empty() ? "" : fmt::format("{}, ", option.alias);
  label += option.name;
  if (option.is_positional()) return option.repeats ? label + "..." : label;
  return option.is_flag() ? label : fmt::format("{} {}", label, option.value);
}

std::string synopsis(const Usage& usage) {
  std::string line = fmt::format("vusim {} [OPTIONS]", usage.name);
  for (const Option& option : usage.options()) {
    if (option.is_positional()) {
      const std::string label = option_label(option);
      line += option.required ? " " + label : " [" + label + "]";
    } else if (option.required) {
      line +=
          fmt::format(" {} {}", option.alias.empty() ? option.name : option.alias, option.value);
    }
  }
  return line;
}

std::string help_text(const Usage& usage) {
  std::string text = fmt::format("{}.\n\nUsage: {}\n", usage.summary, synopsis(usage));
  for (std::string_view rest = usage.details; !rest.empty();) {
    const std::string_view paragraph = rest.substr(0, rest.find('\n'));
    text += '\n' + wrap(paragraph);
    rest.remove_prefix(std::min(paragraph.size() + 1, rest.size()));
  }
  text += groups_help(usage.groups);
  if (!usage.examples.empty()) text += "\nExamples:\n";
  for (const std::string_view example : usage.examples) text += fmt::format("  {}\n", example);
  return text;
}

}  // namespace vusim
