// The SystemC kernel as the model uses it: a fresh context for each run, and time in cycles.
//
// A module may work out its next steps ahead of the kernel, so whatever it sends carries its time.
// It lets the kernel catch up before it starts an instruction or touches anything that cores share.
#pragma once

#include <mutex>
#include <systemc>

#include "isa/numbers/units.h"

namespace vusim::timing {

// SystemC has one global context and is not thread-safe. While this lives, the calling thread has
// the kernel to itself, at time 0. Modules must be destroyed before it is.
class Kernel {
 public:
  Kernel()
      : lock_(mutex()),
        outer_current_(sc_core::sc_curr_simcontext),
        outer_default_(sc_core::sc_default_global_context),
        outer_verbosity_(sc_core::sc_report_handler::set_verbosity_level(sc_core::SC_NONE)) {
    sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = new sc_core::sc_simcontext;
  }
  ~Kernel() {
    delete sc_core::sc_curr_simcontext;
    sc_core::sc_curr_simcontext = outer_current_;
    sc_core::sc_default_global_context = outer_default_;
    sc_core::sc_report_handler::set_verbosity_level(outer_verbosity_);
  }
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;

 private:
  static std::mutex& mutex() {
    static std::mutex kernel_in_use;
    return kernel_in_use;
  }

  std::lock_guard<std::mutex> lock_;
  sc_core::sc_simcontext* outer_current_;
  sc_core::sc_simcontext* outer_default_;
  int outer_verbosity_;
};

// Pipes act on the rising edge of a cycle. The memory arbitrates on the falling one, when it has
// all the cycle's requests, so no result depends on the order in which SystemC runs processes.
inline constexpr std::int64_t kTicksPerCycle = 2;

inline sc_core::sc_time half_cycle() { return sc_core::sc_time::from_value(1); }

inline sc_core::sc_time kernel_time_of(Cycles cycles) {
  return sc_core::sc_time::from_value(static_cast<std::uint64_t>(cycles.count() * kTicksPerCycle));
}

inline Cycles cycle_at(const sc_core::sc_time& time) {
  return Cycles{static_cast<std::int64_t>(time.value() / kTicksPerCycle)};
}

// True if the kernel has reached `time`. If not, the calling method will run again when it has.
inline bool kernel_reached(Cycles time) {
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  if (time <= cycle_at(now)) return true;
  sc_core::next_trigger(kernel_time_of(time) - now);
  return false;
}

}  // namespace vusim::timing
