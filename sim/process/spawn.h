// Starts a program and waits for it. It is all inline, so that the Python module can use it without
// loading vusim's dependencies.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

namespace vusim {

// The child's descriptor `as` is our `from`.
struct Redirect {
  static constexpr int kNullDevice = -1;

  int from = kNullDevice;
  int as = 0;
};

struct StartOptions {
  std::optional<std::vector<std::string>> environment;  // without one, ours
  // In a session of its own, the terminal's Ctrl-C does not reach the child, and one SIGTERM
  // reaches it with all that it starts.
  bool detached = false;
};

struct Child {
  pid_t id = 0;
  int error = 0;  // the `errno` that kept it from starting
};

struct Ending {
  bool ok = false;
  int signal = 0;
  int status = 0;
  std::string text;  // "exit status 3", "Segmentation fault"
  int error = 0;     // as a Child's
};

inline std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> list;
  for (std::string& word : words) list.push_back(word.data());
  list.push_back(nullptr);
  return list;
}

// The first word is looked for on the PATH. The redirects take effect in order.
inline Child start_process(std::vector<std::string> words,
                           const std::vector<Redirect>& redirects = {}, StartOptions options = {}) {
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
  if (options.detached) {
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGTERM);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  }
  Child child;
  child.error = posix_spawnp(
      &child.id, words[0].c_str(), &actions, &attributes, null_terminated(words).data(),
      options.environment ? null_terminated(*options.environment).data() : environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return child;
}

inline Ending wait_for(Child child) {
  int state = 0;
  while (waitpid(child.id, &state, 0) < 0 && errno == EINTR) continue;
  if (WIFSIGNALED(state)) return {.signal = WTERMSIG(state), .text = strsignal(WTERMSIG(state))};
  const int status = WEXITSTATUS(state);
  return {.ok = status == 0, .status = status, .text = "exit status " + std::to_string(status)};
}

}  // namespace vusim
