// What outlives a launch, and hears of it: an app reports each on its own, and the worker gathers
// them for `vusim`.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <utility>

#include "tools/ascendc/runtime/recording.h"

namespace vusim::abi {

class Session {
 public:
  // The worker's, if it has made one; otherwise an app's.
  static Session& instance();

  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  [[nodiscard]] virtual const SimOptions& options() const = 0;
  // A launch by a host program, which `run` makes in the recording that it is given.
  virtual void host_launch(const std::string& kernel,
                           const std::function<void(Recording&)>& run) = 0;
  // For what goes wrong outside a launch.
  virtual void report(const Diagnostics& diagnostics) = 0;
  [[noreturn]] void quit(const Diagnostics& diagnostics);

  // Host threads take turns to launch.
  static inline std::mutex launching;
  std::uint64_t tiling_key = 0;
  bool device_fault = false;  // a launch was cut short, and the host has not asked yet
  bool damaged = false;       // a kernel has crashed, perhaps after a stray write

 protected:
  Session();
  ~Session() = default;
  // Says all that there is to say, and gives the process's exit status.
  virtual int conclude() = 0;
};

}  // namespace vusim::abi
