// vusim manual: made from the commands' own descriptions.
#include <fmt/core.h>

#include "tools/cli/command.h"

namespace vusim {
namespace {

// Each line of `text` as a paragraph's worth of roff.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    if (c == '\n') {
      escaped += "\n.PP\n\\&";
    } else {
      escaped += c == '-' ? "\\-" : c == '\\' ? "\\e" : std::string(1, c);
    }
  }
  return escaped;
}

std::string manual_section(const Usage& usage) {
  std::string page = fmt::format(".SS {}\n{}.\n", roff(synopsis(usage)), roff(usage.summary));
  if (!usage.details.empty()) page += fmt::format(".PP\n{}\n", roff(usage.details));
  for (const Option& option : usage.options()) {
    page += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(option_label(option)), roff(option.help));
  }
  for (const std::string_view example : usage.examples) {
    page += fmt::format(".PP\n.EX\n{}\n.EE\n", roff(example));
  }
  return page;
}

Expected<Outcome> execute_manual(const Arguments& /*arguments*/) {
  std::string page = R"(.TH VUSIM 1
.SH NAME
vusim \- simulate the Ascend 910B vector core: values, hazards and cycles
.SH SYNOPSIS
\fBvusim\fR \fICOMMAND\fR [\fIOPTIONS\fR]
.SH DESCRIPTION
vusim runs vector programs bit for bit, finds their races and lost elements, and tells how many
cycles they take and why. Cycle counts come from a model; they are not measurements.
.SH COMMANDS
)";
  for (const Command& command : all_commands()) page += manual_section(command.usage);
  page += R"(.SH EXIT STATUS
0 if all is well, warnings allowed; 1 if the program is wrong; 2 if the command line or a file could
not be understood, or a limit was passed.
.SH SEE ALSO
The full manual is installed in \fIshare/doc/vusim\fR.
)";
  return Outcome{page, {}};
}

}  // namespace

Command manual_command() {
  return {{.name = "manual",
           .summary = "Print the manual page, as roff",
           .examples = {"vusim manual | man -l -"}},
          execute_manual};
}

}  // namespace vusim
