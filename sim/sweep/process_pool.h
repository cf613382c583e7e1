// Spreads independent tasks over the host's cores. It uses processes, because SystemC cannot run
// on two threads; so a task's only result is the bytes that it returns (see sim/run/packet.h).
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "isa/diagnostics/diagnostic.h"

namespace vusim {

// The cores that this process may use.
int host_cores();

// Hears how far a long piece of work has come.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

struct PoolTasks {
  std::size_t count = 0;
  // Runs in a forked worker, or in this process if one job or one task leaves nothing to share.
  std::function<std::string(std::size_t index)> work;
  // Runs in this process, in order of index. Returning false drops the remaining tasks.
  std::function<bool(std::size_t index, std::string_view bytes)> collect;
  // Names a task whose worker died: "N=64".
  std::function<std::string(std::size_t index)> describe;
  Progress progress;
};

// If a worker dies, the others are stopped and the error names the task that it was at.
[[nodiscard]] std::optional<Diagnostic> run_in_pool(const PoolTasks& tasks,
                                                    int jobs = host_cores());

}  // namespace vusim
