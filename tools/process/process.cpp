#include "tools/process/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace vusim {

Child start_process(std::vector<std::string> words, const std::vector<Redirect>& redirects) {
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const Redirect& redirect : redirects) {
    if (redirect.from == Redirect::kNullDevice) {
      posix_spawn_file_actions_addopen(&actions, redirect.as, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, redirect.from, redirect.as);
    }
  }
  Child child;
  child.error = posix_spawnp(&child.id, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return child;
}

Ending wait_for(Child child) {
  int status = 0;
  while (waitpid(child.id, &status, 0) < 0 && errno == EINTR) continue;
  if (WIFSIGNALED(status)) return {false, WTERMSIG(status), strsignal(WTERMSIG(status))};
  return {WEXITSTATUS(status) == 0, 0, fmt::format("exit status {}", WEXITSTATUS(status))};
}

std::filesystem::path install_prefix() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
}

}  // namespace vusim
