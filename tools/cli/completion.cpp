// vusim completion: made from the commands' own descriptions.
#include <fmt/core.h>

#include "sim/report/text.h"
#include "tools/cli/command.h"

namespace vusim {
namespace {

constexpr Option kShellArgument{.name = "SHELL", .help = "bash (the default) or zsh"};

// The arms of a `case` over the previous word, for options with a fixed set of values.
std::string choice_arms(const Usage& usage) {
  std::string arms;
  for (const Option& option : usage.options()) {
    if (option.choices().empty()) continue;
    arms += fmt::format("    '{} {}') words='{}' ;;\n", usage.name, option.name,
                        join(option.choices(), " "));
  }
  return arms;
}

std::string option_arm(const Usage& usage) {
  std::vector<std::string> names{std::string(kHelpOption.name)};
  for (const Option& option : usage.options()) {
    if (!option.is_positional()) names.emplace_back(option.name);
  }
  return fmt::format("      {}) words='{}' ;;\n", usage.name, join(names, " "));
}

std::string bash_completion() {
  std::vector<std::string> names;
  std::string choices;
  std::string options;
  for (const Command& command : all_commands()) {
    names.emplace_back(command.usage.name);
    choices += choice_arms(command.usage);
    options += option_arm(command.usage);
  }
  return fmt::format(R"sh(_vusim() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}  esac
  if ((COMP_CWORD == 1)); then
    words='{} --help --version'
  elif [[ $current == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _vusim vusim
)sh",
                     choices, join(names, " "), options);
}

Expected<Outcome> execute_completion(const Arguments& arguments) {
  const std::string shell = arguments.value(kShellArgument).value_or("bash");
  if (shell == "bash") return Outcome{bash_completion(), {}};
  if (shell == "zsh")
    return Outcome{"autoload -U +X bashcompinit && bashcompinit\n" + bash_completion(), {}};
  return usage_error(fmt::format("there is no completion for '{}'", shell), "use bash or zsh");
}

}  // namespace

Command completion_command() {
  return {{.name = "completion",
           .summary = "Print a script that completes vusim's commands and options in a shell",
           .groups = {{"Arguments", {kShellArgument}}},
           .examples = {"source <(vusim completion bash)"}},
          execute_completion};
}

}  // namespace vusim
