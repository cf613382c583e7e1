#include "tools/ascendc/workload/worker.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "sim/process/process.h"

namespace vusim::abi {
namespace {

constexpr off_t kMostPrinted = off_t{4} << 20;

class Worker {
 public:
  Worker() : owner_(getpid()), program_(install_prefix() / "lib/vusim/vusim-worker") {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      child_.error = errno;
      return;
    }
    socket_ = ends[0];
    // A file that cannot grow never blocks a kernel that prints for ever, nor fills the memory.
    printed_ = memfd_create("printed", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (ftruncate(printed_, kMostPrinted) == 0) fcntl(printed_, F_ADD_SEALS, F_SEAL_GROW);
    child_ = start_process({program_}, {{Redirect::kNullDevice, STDIN_FILENO},
                                        {printed_, STDOUT_FILENO},
                                        {printed_, STDERR_FILENO},
                                        {ends[1], kWorkerSocket}});
    close(ends[1]);
  }

  ~Worker() {
    close(socket_);
    close(printed_);
    if (is_ours() && child_.id != 0) stop();
  }

  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  // False in a process that was forked from the one that started it.
  [[nodiscard]] bool is_ours() const { return owner_ == getpid(); }

  WorkReply ask(const WorkRequest& request, const Place& place) {
    if (child_.error != 0) {
      return failure(diagnose(
          Code::Input, Place{.file = program_},
          fmt::format("this part of vusim cannot be started: {}", std::strerror(child_.error)),
          "keep bin, include and lib together, or install vusim again"));
    }
    std::optional<WorkReply> reply =
        send_message(socket_, request) ? receive_reply(socket_) : std::nullopt;
    if (!reply) reply = describe_end(stop(), place);
    reply->recorded.printed = take_printed();
    return std::move(*reply);
  }

 private:
  static WorkReply failure(Diagnostic error) {
    return {.recorded = {.findings = {std::move(error)}}, .last = true};
  }

  static WorkReply describe_end(const Ending& ending, const Place& place) {
    if (ending.signal != kIdleHostSignal) {
      return failure(diagnose(
          Code::Mismatch, place,
          fmt::format("the source's own C++ ended the process that ran it ({})", ending.text),
          "look for a stray write, or a crash in host code; `vusim cc` makes a program for gdb"));
    }
    WorkReply reply =
        failure(diagnose(Code::Deadlock, place, "host code kept running without a launch",
                         "end its loop, or raise --max-idle"));
    reply.recorded.hung = true;
    return reply;
  }

  Ending stop() {
    kill(child_.id, SIGKILL);
    return wait_for(std::exchange(child_, {}));
  }

  // Both processes share the file's position.
  [[nodiscard]] std::string take_printed() const {
    std::string text(std::max<off_t>(lseek(printed_, 0, SEEK_CUR), 0), '\0');
    if (text.empty()) return text;
    text.resize(std::max<ssize_t>(pread(printed_, text.data(), text.size(), 0), 0));
    lseek(printed_, 0, SEEK_SET);
    if (std::ssize(text) > kMostPrinted - BUFSIZ) text += "\n(the rest was not kept)\n";
    return text;
  }

  pid_t owner_;
  std::string program_;
  Child child_;
  int socket_ = -1;
  int printed_ = -1;
};

}  // namespace

WorkReply ask_worker(const WorkRequest& request, const Place& place) {
  static std::optional<Worker> worker;
  if (!worker || !worker->is_ours()) worker.emplace();
  WorkReply reply = worker->ask(request, place);
  if (reply.last) worker.reset();
  return reply;
}

}  // namespace vusim::abi
