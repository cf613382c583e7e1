// Picks the command, and turns what it gives into output and an exit status.
#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <new>
#include <stdexcept>

#include "isa/diagnostics/spelling.h"
#include "sim/api/client/wire.h"
#include "sim/report/run_json.h"
#include "sim/report/table.h"
#include "tools/cli/command.h"
#include "tools/cli/serve.h"
#include "tools/console/console.h"
#include "tools/options/output_files.h"
#include "tools/options/run_options.h"
#include "tools/options/timeline_reports.h"

namespace vusim {
namespace {

using Words = std::vector<std::string>;

// Decided before parsing, so that a command line which cannot be parsed still gets its document.
bool asks_for_json(const Words& words) {
  const auto options_end = std::ranges::find(words, "--");
  return std::find(words.begin(), options_end, kJsonOption.name) != options_end;
}

std::string overview(const std::vector<Command>& commands) {
  Table table({{}, {}});
  for (const Command& command : commands) {
    table.add_row({std::string(command.usage.name), std::string(command.usage.summary)});
  }
  return fmt::format(
      "vusim runs programs on a model of the Ascend 910B vector core: values, hazards and cycles."
      "\n\nUsage: vusim COMMAND [OPTIONS]\n\nCommands:\n{}\n"
      "`vusim COMMAND --help` lists a command's options; `vusim --version` gives the version.\n"
      "Exit status: 0 all is well; 1 the program is wrong; 2 bad input, or a limit was passed.\n",
      table.text({}));
}

Diagnostic unknown_command(const std::vector<Command>& commands, const std::string& word) {
  Words names;
  for (const Command& command : commands) names.emplace_back(command.usage.name);
  std::string fix = "start with one of " + join(names, ", ");
  if (word.ends_with(".vasm")) {
    fix = fmt::format("did you mean `vusim run {}`?", word);
  } else if (const std::optional<std::string> nearest = nearest_name(word, names)) {
    fix = fmt::format("did you mean {}?", *nearest);
  }
  return usage_error(fmt::format("there is no command '{}'", word), fix);
}

Outcome plain_answer(std::string_view field, const std::string& text, bool json) {
  return {json ? Json::document(true).add(field, text).text() : text, {}};
}

Expected<Outcome> dispatch(const std::vector<Command>& commands, Words words) {
  const bool json = asks_for_json(words);
  if (words.empty()) {
    print_error(overview(commands) + '\n');
    return usage_error("no command was given", "try `vusim compare sum256`");
  }
  if (words.front() == "--version") {
    return plain_answer("version", json ? VUSIM_VERSION : "vusim " VUSIM_VERSION, json);
  }
  if (words.front() == "help" || words.front() == kHelpOption.name ||
      words.front() == kHelpOption.alias) {
    if (words.size() == 1 || words[1].starts_with('-')) {
      return plain_answer("help", overview(commands), json);
    }
    words = {words[1], std::string(kHelpOption.name)};
  }

  const auto command = std::ranges::find_if(
      commands, [&](const Command& candidate) { return candidate.usage.name == words.front(); });
  if (command == commands.end()) return unknown_command(commands, words.front());
  const Expected<Arguments> arguments =
      parse_arguments(command->usage, {words.begin() + 1, words.end()});
  if (!arguments) return arguments.errors();
  if (arguments->has(kHelpOption)) return plain_answer("help", help_text(command->usage), json);
  if (std::optional<Diagnostic> error = claim_outputs(command->usage, *arguments)) return *error;
  Expected<Outcome> outcome = command->execute(*arguments);
  if (outcome) return outcome;
  Diagnostics errors = outcome.errors();
  if (std::optional<Diagnostic> error = replace_old_page(*arguments, errors))
    errors.push_back(*error);
  return errors;
}

Expected<Outcome> dispatch_guarded(const std::vector<Command>& commands, const Words& words) {
  const auto out_of_memory = [] {
    return diagnose(Code::Limit, Place{}, "there is not enough memory for this command",
                    "use smaller buffers, fewer instructions or fewer points");
  };
  try {
    return dispatch(commands, words);
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  } catch (const std::length_error&) {
    return out_of_memory();
  } catch (const std::exception& error) {
    return diagnose(Code::Input, Place{}, fmt::format("internal error: {}", error.what()),
                    "please report it, with the command line and its files");
  }
}

ExitStatus run_command_line(const Words& words) {
  if (words == Words{client::kServeOption}) return serve(dispatch_guarded);
  const bool json = asks_for_json(words);
  Expected<Outcome> answer = dispatch_guarded(all_commands(), words);
  Outcome outcome =
      answer ? std::move(*answer)
             : Outcome{json ? failure_json(answer.errors()).text() : "", answer.errors()};
  if (!outcome.output.empty() && !outcome.output.ends_with('\n')) outcome.output += '\n';
  const std::optional<Diagnostic> write_error = print_output(outcome.output);
  if (write_error) outcome.diagnostics.push_back(*write_error);
  if ((!json || write_error) && !outcome.diagnostics.empty()) {
    if (!outcome.output.empty()) print_error("\n");
    print_diagnostics(outcome.diagnostics);
  }
  return exit_status(outcome.diagnostics);
}

}  // namespace
}  // namespace vusim

int main(int argc, char** argv) {
  // A failed write is then an error with a message, and leaves no temporary file behind.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Whoever started this process may ignore SIGCHLD, which would hide how a worker ended.
  std::signal(SIGCHLD, SIG_DFL);
  return static_cast<int>(vusim::run_command_line({argv + std::min(argc, 1), argv + argc}));
}
