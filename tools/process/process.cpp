#include "tools/process/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

namespace vusim {
namespace {

constexpr std::chrono::milliseconds kWaitingPeriod{4};

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> list;
  for (std::string& word : words) list.push_back(word.data());
  list.push_back(nullptr);
  return list;
}

Child spawn(std::vector<std::string> words, const std::vector<Redirect>& redirects,
            char* const* environment, short flags) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const Redirect& redirect : redirects) {
    if (redirect.from == Redirect::kNullDevice) {
      posix_spawn_file_actions_addopen(&actions, redirect.as, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, redirect.from, redirect.as);
    }
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, flags);
  Child child;
  child.error = posix_spawnp(&child.id, words[0].c_str(), &actions, &attributes,
                             null_terminated(words).data(), environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return child;
}

bool is_running(Child child) {
  siginfo_t state{};
  return waitid(P_PID, child.id, &state, WEXITED | WNOHANG | WNOWAIT) == 0 && state.si_pid == 0;
}

}  // namespace

Child start_process(std::vector<std::string> words, const std::vector<Redirect>& redirects) {
  return spawn(std::move(words), redirects, environ, 0);
}

Ending wait_for(Child child) {
  int status = 0;
  while (waitpid(child.id, &status, 0) < 0 && errno == EINTR) continue;
  if (WIFSIGNALED(status)) return {false, WTERMSIG(status), strsignal(WTERMSIG(status))};
  return {WEXITSTATUS(status) == 0, 0, fmt::format("exit status {}", WEXITSTATUS(status))};
}

Ending run_to_end(std::vector<std::string> words, const std::vector<Redirect>& redirects,
                  const ScratchFolder& scratch) {
  std::vector<std::string> environment{"TMPDIR=" + scratch.path().string()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("TMPDIR=")) environment.emplace_back(*entry);
  }
  // In a session of its own, one signal reaches the compiler and the passes that it runs.
  const Child child =
      spawn(std::move(words), redirects, null_terminated(environment).data(), POSIX_SPAWN_SETSID);
  if (child.error != 0) return {.text = std::strerror(child.error), .error = child.error};
  // A blocking wait could miss a signal that came just before it, or to another thread.
  while (is_running(child) && !InterruptGuard::is_interrupted()) {
    std::this_thread::sleep_for(kWaitingPeriod);
  }
  if (InterruptGuard::is_interrupted()) kill(-child.id, SIGKILL);
  return wait_for(child);
}

std::filesystem::path install_prefix() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
}

}  // namespace vusim
