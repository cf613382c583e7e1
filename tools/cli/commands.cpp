#include "tools/cli/command.h"

#include "tools/cli/served_call.h"
#include "tools/options/run_options.h"

namespace vusim {

Outcome outcome_of(const Arguments& arguments, const Writing& json, const Writing& text,
                   Diagnostics diagnostics) {
  if (ServedCall* call = ServedCall::current()) call->reply.report = text();
  return {arguments.has(kJsonOption) ? json() : text(), std::move(diagnostics)};
}

std::vector<Command> all_commands() {
  return {
      run_command(),      compare_command(),    check_command(),  tune_command(),  plan_command(),
      accuracy_command(), explain_command(),    learn_command(),  grade_command(), cc_command(),
      programs_command(), completion_command(), manual_command(),
  };
}

}  // namespace vusim
