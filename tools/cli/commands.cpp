#include "tools/cli/command.h"

namespace vusim {

std::vector<Command> all_commands() {
  return {
      run_command(),      compare_command(),    check_command(),  tune_command(),  plan_command(),
      accuracy_command(), explain_command(),    learn_command(),  grade_command(), cc_command(),
      programs_command(), completion_command(), manual_command(),
  };
}

}  // namespace vusim
