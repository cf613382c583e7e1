// What a command of `vusim` is. To add one, write its file, declare its function here and add it
// to the list in commands.cpp.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "tools/options/arguments.h"

namespace vusim {

// Commands print nothing themselves, so that `--json` gives one document whatever goes wrong.
struct Outcome {
  // For standard output: text, or with `--json` the whole document, diagnostics included.
  std::string output;
  // They decide the exit status. Without `--json` they follow the output, on standard error.
  Diagnostics diagnostics;
};

using Writing = std::function<std::string()>;

// The document with `--json`, and otherwise the text. A caller of the library gets both.
Outcome outcome_of(const Arguments& arguments, const Writing& json, const Writing& text,
                   Diagnostics diagnostics = {});

struct Command {
  Usage usage;
  // Errors in place of an Outcome are printed, or with `--json` make a document of their own.
  Expected<Outcome> (*execute)(const Arguments& arguments);
};

Command run_command();
Command compare_command();
Command check_command();
Command tune_command();
Command plan_command();
Command accuracy_command();
Command explain_command();
Command learn_command();
Command grade_command();
Command cc_command();
Command programs_command();
Command completion_command();
Command manual_command();

// In the order in which help lists them.
std::vector<Command> all_commands();

}  // namespace vusim
