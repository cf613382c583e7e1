// The only file that knows CLI11.
#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "isa/diagnostics/spelling.h"
#include "sim/report/text.h"
#include "tools/options/arguments.h"

namespace vusim {
namespace {

std::string see_help(const Usage& usage) {
  return fmt::format("see `vusim {} --help`", usage.name);
}

const CLI::Option* declare_option(CLI::App& app, const Option& option) {
  std::string names(option.name);
  if (!option.alias.empty()) names += fmt::format(",{}", option.alias);
  if (option.is_flag()) return app.add_flag(names)->disable_flag_override();
  return app.add_option(names)->take_all();
}

Diagnostic unknown_option(const Usage& usage, const std::string& word) {
  std::vector<std::string> names;
  for (const Option& option : usage.options()) {
    if (!option.is_positional()) names.emplace_back(option.name);
  }
  const std::string name = word.substr(0, word.find('='));
  const std::optional<std::string> nearest = nearest_name(name, names);
  return usage_error(fmt::format("`vusim {}` has no option '{}'", usage.name, name),
                     nearest ? fmt::format("did you mean {}?", *nearest) : see_help(usage));
}

Diagnostic missing_value(const Option& option) {
  return usage_error(fmt::format("{} needs a value", option.name), "write " + option_label(option));
}

// CLI11 takes any word as a value, so only an option at the `end` of the line can lack one.
const Option* option_without_value(const std::vector<Option>& options, std::string_view end) {
  end = end.substr(0, end.find_last_not_of(" =") + 1);
  end.remove_prefix(end.rfind(' ') + 1);
  const auto found = std::ranges::find_if(options, [&](const Option& option) {
    return !option.is_flag() && !end.empty() && (option.name == end || option.alias == end);
  });
  return found == options.end() ? nullptr : &*found;
}

std::optional<Diagnostic> check_option(const Usage& usage, const Option& option,
                                       const Arguments& arguments) {
  if (option.required && !arguments.has(option)) {
    return usage_error(fmt::format("`vusim {}` needs {}", usage.name, option.name),
                       "use " + synopsis(usage));
  }
  const std::vector<std::string> choices = option.choices();
  for (const std::string& value : arguments.values(option)) {
    // CLI11 takes the next word as the value, even if it is the next option.
    if (!option.is_positional() && value.starts_with("--")) return missing_value(option);
    if (choices.empty() || std::ranges::find(choices, value) != choices.end()) continue;
    return usage_error(fmt::format("{} cannot be '{}'", option.name, value),
                       "give one of " + join(choices, ", "));
  }
  return std::nullopt;
}

// With --json, standard output holds one document and nothing else.
std::optional<Diagnostic> check_shared_output(const Usage& usage, const Option& option,
                                              const Arguments& arguments) {
  const auto is_json = [&](const Option& other) {
    return other.name == "--json" && arguments.has(other);
  };
  if (option.is_positional() || std::ranges::none_of(usage.options(), is_json)) return std::nullopt;
  for (const std::string& value : arguments.values(option)) {
    if (value != "/dev/stdout" && !value.ends_with("=/dev/stdout")) continue;
    return usage_error(fmt::format("{} {} would mix with the output of --json", option.name, value),
                       fmt::format("give {} a file", option.name));
  }
  return std::nullopt;
}

// Not left to CLI11, which would read a file named `[a,b]` as a list.
std::optional<Diagnostic> add_positionals(const Usage& usage, const std::vector<std::string>& words,
                                          Arguments& arguments) {
  const std::vector<Option> options = usage.options();
  bool options_ended = false;
  for (const std::string& word : words) {
    if (word == "--" && !std::exchange(options_ended, true)) continue;
    if (word.starts_with('-') && !options_ended) return unknown_option(usage, word);
    const auto open = std::ranges::find_if(options, [&](const Option& option) {
      return option.is_positional() && (option.repeats || !arguments.has(option));
    });
    if (open == options.end()) {
      return usage_error(fmt::format("unexpected argument '{}'", word), "use " + synopsis(usage));
    }
    arguments.add(*open, word);
  }
  return std::nullopt;
}

// `parse` hands the words to the App, in whichever form they came.
Expected<Arguments> parse_with(const Usage& usage, std::string_view end,
                               const std::function<void(CLI::App&)>& parse) {
  std::vector<Option> options = usage.options();
  std::erase_if(options, [](const Option& option) { return option.is_positional(); });
  options.push_back(kHelpOption);
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<const CLI::Option*> declared;
  for (const Option& option : options) declared.push_back(declare_option(app, option));
  try {
    parse(app);
  } catch (const CLI::ParseError& error) {
    const Option* lacking = option_without_value(options, end);
    return lacking != nullptr ? missing_value(*lacking)
                              : usage_error(error.what(), see_help(usage));
  }

  Arguments arguments;
  for (std::size_t index = 0; index < options.size(); ++index) {
    for (const std::string& value : declared[index]->results()) {
      arguments.add(options[index], value);
    }
  }
  if (arguments.has(kHelpOption)) return arguments;
  if (std::optional<Diagnostic> error = add_positionals(usage, app.remaining(), arguments)) {
    return *error;
  }
  for (const Option& option : usage.options()) {
    for (const auto check : {check_option, check_shared_output}) {
      if (std::optional<Diagnostic> error = check(usage, option, arguments)) return *error;
    }
  }
  return arguments;
}

}  // namespace

Expected<Arguments> parse_arguments(const Usage& usage, const std::vector<std::string>& words) {
  std::vector<std::string> last_first(words.rbegin(), words.rend());
  return parse_with(usage, words.empty() ? "" : words.back(),
                    [&](CLI::App& app) { app.parse(last_first); });
}

Expected<Arguments> parse_argument_line(const Usage& usage, const std::string& line) {
  return parse_with(usage, line, [&](CLI::App& app) { app.parse(line); });
}

}  // namespace vusim
