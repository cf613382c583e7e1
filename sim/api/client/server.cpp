#include "sim/api/client/server.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <array>
#include <csignal>
#include <cstring>
#include <mutex>
#include <utility>

#include "sim/api/client/wire.h"
#include "sim/process/spawn.h"

namespace vusim::client {
namespace {

constexpr std::size_t kMostLastWords = 2000;
constexpr int kGraceMilliseconds = 500;

struct IdleServers {
  std::mutex lock;
  std::vector<std::unique_ptr<Server>> servers;
};

// Never destroyed, because threads may still be in a call as the process ends.
IdleServers& idle() {
  static IdleServers& instance = []() -> IdleServers& {
    // The child of a fork must not share its parent's servers.
    pthread_atfork([] { idle().lock.lock(); }, [] { idle().lock.unlock(); },
                   [] {
                     idle().servers.clear();
                     idle().lock.unlock();
                   });
    return *new IdleServers;
  }();
  return instance;
}

// Above those that the server gets, so that no redirection overwrites the source of another, and
// nothing lands in the place of a standard stream that the caller has closed.
Descriptor raised(int number) {
  const Descriptor low(number);
  return Descriptor(fcntl(number, F_DUPFD_CLOEXEC, kLifeline + 1));
}

// An idle server says nothing, unless it has ended.
bool is_silent(int socket) {
  pollfd watched{socket, POLLIN, 0};
  return poll(&watched, 1, 0) == 0;
}

}  // namespace

Surroundings Surroundings::current(std::string executable) {
  Surroundings surroundings{std::move(executable)};
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    surroundings.environment.emplace_back(*entry);
  }
  // By identity: a folder that is removed and made again has the same path.
  struct stat folder {};
  stat(".", &folder);
  surroundings.folder = std::to_string(folder.st_dev) + ":" + std::to_string(folder.st_ino);
  return surroundings;
}

std::unique_ptr<Server> Server::take(const Surroundings& surroundings) {
  while (true) {
    std::unique_lock guard(idle().lock);
    if (idle().servers.empty()) break;
    std::unique_ptr<Server> server = std::move(idle().servers.back());
    idle().servers.pop_back();
    guard.unlock();
    if (server->surroundings_ == surroundings && is_silent(server->socket())) return server;
  }
  return std::make_unique<Server>(surroundings);
}

void Server::give_back(std::unique_ptr<Server> server) {
  const std::lock_guard guard(idle().lock);
  idle().servers.push_back(std::move(server));
}

Server::Server(Surroundings surroundings)
    : surroundings_(std::move(surroundings)), owner_(getpid()) {
  start();
}

void Server::start() {
  std::array<int, 2> sockets{-1, -1};
  std::array<int, 2> pipes{-1, -1};
  const bool opened = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0 &&
                      pipe2(pipes.data(), O_CLOEXEC) == 0;
  socket_ = raised(sockets[0]);
  lifeline_ = raised(pipes[1]);
  const Descriptor its_socket = raised(sockets[1]);
  const Descriptor its_lifeline = raised(pipes[0]);
  last_words_ = raised(memfd_create("vusim", MFD_CLOEXEC));
  if (!opened || !socket_ || !lifeline_ || !its_socket || !its_lifeline || !last_words_) {
    start_error_ = EMFILE;
    return;
  }

  const Child child = start_process({surroundings_.executable, kServeOption},
                                    {{Redirect::kNullDevice, STDIN_FILENO},
                                     {Redirect::kNullDevice, STDOUT_FILENO},
                                     {last_words_.get(), STDERR_FILENO},
                                     {its_socket.get(), kServerSocket},
                                     {its_lifeline.get(), kLifeline}},
                                    {.environment = surroundings_.environment, .detached = true});
  start_error_ = child.error;
  if (start_error_ == 0) process_ = child.id;
}

std::string Server::stop() {
  if (process_ == 0 || owner_ != getpid()) return {};
  // First it may remove its temporary files.
  kill(-process_, SIGTERM);
  pollfd hang_up{socket(), 0, 0};
  poll(&hang_up, 1, kGraceMilliseconds);
  kill(-process_, SIGKILL);
  return wait_for({std::exchange(process_, 0)}).text;
}

std::string Server::explain_silence() {
  if (start_error_ != 0) {
    return surroundings_.executable + " cannot be started: " + std::strerror(start_error_);
  }
  const std::string ending = stop();
  std::string words(kMostLastWords, '\0');
  words.resize(std::max<ssize_t>(pread(last_words_.get(), words.data(), words.size(), 0), 0));
  words.erase(words.find_last_not_of('\n') + 1);
  return surroundings_.executable + " ended without an answer (" + ending + ")" +
         (words.empty() ? "" : ": " + words);
}

}  // namespace vusim::client
