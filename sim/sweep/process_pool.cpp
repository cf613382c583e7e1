#include "sim/sweep/process_pool.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <map>
#include <new>
#include <utility>
#include <vector>

#include "isa/io/descriptor.h"
#include "isa/io/files.h"
#include "sim/process/spawn.h"

namespace vusim {
namespace {

constexpr std::size_t kMaxWorkers = 256;
constexpr std::size_t kPipeReadBytes = 64 << 10;
// A worker holds results back this long, so that quick tasks do not each cost a system call.
constexpr std::chrono::milliseconds kSendingPeriod{2};

enum WorkerExit : int { Finished = 0, Failed = 1, OutOfMemory = 3 };

// In memory that all the processes share.
struct TaskBoard {
  std::atomic<std::size_t> next_task{0};
  std::array<std::atomic<std::size_t>, kMaxWorkers> current_task{};
};

struct FrameHeader {
  std::size_t task;
  std::size_t bytes;
};

struct Worker {
  pid_t process = 0;  // 0 once it has ended
  Descriptor pipe;
  std::string received;  // the start of a frame
};

WorkerExit serve(const PoolTasks& tasks, TaskBoard& board, std::size_t slot, int pipe) {
  using Clock = std::chrono::steady_clock;
  std::string frames;
  Clock::time_point next_sending = Clock::now();
  for (std::size_t task = board.next_task++; task < tasks.count; task = board.next_task++) {
    board.current_task[slot] = task;
    const std::string bytes = tasks.work(task);
    const FrameHeader header{task, bytes.size()};
    frames.append(reinterpret_cast<const char*>(&header), sizeof header);
    frames += bytes;
    if (Clock::now() < next_sending) continue;
    if (!write_all(pipe, frames)) return Failed;
    frames.clear();
    next_sending = Clock::now() + kSendingPeriod;
  }
  return write_all(pipe, frames) ? Finished : Failed;
}

// By SIGTERM, which lets a worker that is compiling stop its compiler and tidy up.
void end_with(pid_t parent) {
  std::signal(SIGTERM, SIG_DFL);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(Failed);
}

std::string cause_of_death(const Ending& ending) {
  if (ending.signal != 0)
    return fmt::format("was ended by signal {} ({})", ending.signal, ending.text);
  return ending.status == OutOfMemory ? "ran out of memory" : "failed";
}

Ending wait_for_end(Worker& worker) {
  Ending ending = wait_for({std::exchange(worker.process, 0)});
  worker.pipe.close();
  return ending;
}

class ProcessPool {
 public:
  // It starts as many of the workers as the system allows, which may be none.
  ProcessPool(const PoolTasks& tasks, std::size_t workers) : tasks_(tasks) {
    void* memory =
        mmap(nullptr, sizeof(TaskBoard), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return;
    board_ = new (memory) TaskBoard;
    while (workers_.size() < workers && start_worker()) continue;
  }
  ~ProcessPool() {
    for (Worker& worker : workers_) {
      if (worker.process == 0) continue;
      kill(worker.process, SIGTERM);
      worker.pipe.close();  // for one that has yet to heed the signal
      wait_for_end(worker);
    }
    if (board_ != nullptr) munmap(board_, sizeof(TaskBoard));
  }
  ProcessPool(const ProcessPool&) = delete;
  ProcessPool& operator=(const ProcessPool&) = delete;

  [[nodiscard]] bool has_workers() const { return !workers_.empty(); }

  std::optional<Diagnostic> collect_all() {
    for (std::size_t task = 0; task < tasks_.count; ++task) {
      while (!arrived_.contains(task)) {
        if (std::optional<Diagnostic> error = receive()) return error;
        if (tasks_.progress) tasks_.progress(task + arrived_.size(), tasks_.count);
      }
      if (!tasks_.collect(task, arrived_.extract(task).mapped())) break;
    }
    return std::nullopt;
  }

 private:
  bool start_worker() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return false;
    Descriptor reading(ends[0]);
    const Descriptor writing(ends[1]);
    const pid_t parent = getpid();
    const pid_t process = fork();
    if (process < 0) return false;
    if (process == 0) {
      end_with(parent);
      reading.close();
      for (Worker& other : workers_) other.pipe.close();
      become_worker(writing.get());
    }
    workers_.push_back({process, std::move(reading), {}});
    return true;
  }

  // No exception may unwind into the copy of the parent's stack.
  [[noreturn]] void become_worker(int pipe) {
    try {
      _exit(serve(tasks_, *board_, workers_.size(), pipe));
    } catch (const std::bad_alloc&) {
      _exit(OutOfMemory);
    } catch (...) {
      _exit(Failed);
    }
  }

  std::optional<Diagnostic> receive() {
    std::vector<pollfd> pipes;
    for (const Worker& worker : workers_) pipes.push_back({worker.pipe.get(), POLLIN, 0});
    if (std::ranges::all_of(pipes, [](const pollfd& pipe) { return pipe.fd < 0; })) {
      return diagnose(Code::Limit, Place{}, "the worker processes ended before their work was done",
                      "try again with --jobs 1");
    }
    if (poll(pipes.data(), pipes.size(), /*timeout=*/-1) < 0) return std::nullopt;
    for (std::size_t slot = 0; slot < pipes.size(); ++slot) {
      if (pipes[slot].revents == 0 || read_frames(workers_[slot])) continue;
      if (const Ending ending = wait_for_end(workers_[slot]); !ending.ok)
        return death(slot, ending);
    }
    return std::nullopt;
  }

  // False once the worker has closed its pipe.
  bool read_frames(Worker& worker) {
    std::array<char, kPipeReadBytes> chunk;
    const ssize_t count = read(worker.pipe.get(), chunk.data(), chunk.size());
    if (count <= 0) return count < 0 && errno == EINTR;
    worker.received.append(chunk.data(), count);
    std::string_view rest = worker.received;
    while (rest.size() >= sizeof(FrameHeader)) {
      FrameHeader header{};
      std::memcpy(&header, rest.data(), sizeof header);
      if (rest.size() < sizeof header + header.bytes) break;
      arrived_.emplace(header.task, rest.substr(sizeof header, header.bytes));
      rest.remove_prefix(sizeof header + header.bytes);
    }
    worker.received.erase(0, worker.received.size() - rest.size());
    return true;
  }

  [[nodiscard]] Diagnostic death(std::size_t slot, const Ending& ending) const {
    const std::size_t task = board_->current_task[slot];
    const std::string name = tasks_.describe ? tasks_.describe(task) : fmt::format("task {}", task);
    return diagnose(Code::Limit, Place{},
                    fmt::format("a worker process {} at {}", cause_of_death(ending), name),
                    "run that case alone; if memory is short, use smaller shapes or --jobs 1");
  }

  const PoolTasks& tasks_;
  TaskBoard* board_ = nullptr;
  std::vector<Worker> workers_;
  std::map<std::size_t, std::string> arrived_;  // results that wait for their turn
};

}  // namespace

int host_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::optional<Diagnostic> run_in_pool(const PoolTasks& tasks, int jobs) {
  const std::size_t workers = std::min({static_cast<std::size_t>(jobs), tasks.count, kMaxWorkers});
  if (workers > 1) {
    ProcessPool pool(tasks, workers);
    if (pool.has_workers()) return pool.collect_all();
  }
  for (std::size_t task = 0; task < tasks.count; ++task) {
    if (!tasks.collect(task, tasks.work(task))) break;
    if (tasks.progress) tasks.progress(task + 1, tasks.count);
  }
  return std::nullopt;
}

}  // namespace vusim
