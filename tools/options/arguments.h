// Command lines, described as data. The parser, `--help`, the manual page and shell completion all
// read the same description.
//
//   constexpr Option kAxisOption{"--axis", "0|1", "The axis to reduce"};
//   const Expected<Arguments> arguments = parse_arguments(usage, words);
//   if (arguments && arguments->has(kAxisOption)) ...
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/diagnostics/diagnostic.h"

namespace vusim {

// What goes into the file that an option names.
enum class Writes : std::uint8_t { Nothing, Code, Other };

struct Option {
  std::string_view name;  // `--seed` or `-D`; without a dash, a positional argument: `PROGRAM`
  // What help calls the value; empty for a flag and for a positional argument. Lower-case words
  // and numbers joined by bars, as in `ub|gm`, are the only values allowed.
  std::string_view value;
  std::string_view help;
  std::string_view alias = {};  // `-o` beside `--output`
  bool repeats = false;         // every value is kept; otherwise the last one counts
  bool required = false;
  Writes writes = Writes::Nothing;
  std::string_view may_replace = {};  // the name of the one input that the file may be

  [[nodiscard]] constexpr bool is_positional() const { return !name.starts_with('-'); }
  [[nodiscard]] constexpr bool is_flag() const { return !is_positional() && value.empty(); }
  // Empty if any value is allowed.
  [[nodiscard]] std::vector<std::string> choices() const;
};

constexpr Option report_option(std::string_view name, std::string_view help) {
  return {.name = name, .value = "FILE", .help = help, .writes = Writes::Other};
}

// `-o FILE`
constexpr Option output_option(std::string_view value, std::string_view help, Writes writes) {
  return {.name = "--output", .value = value, .help = help, .alias = "-o", .writes = writes};
}

// Every command has it without listing it.
inline constexpr Option kHelpOption{"--help", "", "Show this help", "-h"};

struct OptionGroup {
  std::string_view title;  // help merges groups of one title
  std::vector<Option> options;
};

struct Usage {
  std::string_view name;     // of the command: `run`
  std::string_view summary;  // one line, without a full stop
  std::string_view details;  // paragraphs, one a line
  std::vector<OptionGroup> groups;
  std::vector<std::string_view> examples;  // whole command lines

  // Of all the groups, in order.
  [[nodiscard]] std::vector<Option> options() const;
};

// What a command line gave. An option that the command does not have counts as not given.
class Arguments {
 public:
  void add(const Option& option, std::string value);

  [[nodiscard]] bool has(const Option& option) const { return !values(option).empty(); }
  [[nodiscard]] const std::vector<std::string>& values(const Option& option) const;
  [[nodiscard]] std::optional<std::string> value(const Option& option) const;
  // A whole number from `min` to `max`, or `fallback` if the option was not given.
  [[nodiscard]] Expected<std::int64_t> integer(const Option& option, std::int64_t fallback,
                                               std::int64_t min,
                                               std::int64_t max = INT64_MAX) const;

 private:
  std::map<std::string_view, std::vector<std::string>> values_;
};

// `words` follow the command's name. If they ask for help, nothing is required.
Expected<Arguments> parse_arguments(const Usage& usage, const std::vector<std::string>& words);
// The same for one string, such as an environment variable: split at spaces, quotes respected.
Expected<Arguments> parse_argument_line(const Usage& usage, const std::string& line);

// "vusim run [OPTIONS] PROGRAM"
std::string synopsis(const Usage& usage);
// "-o, --output FILE"
std::string option_label(const Option& option);
std::string help_text(const Usage& usage);

}  // namespace vusim
