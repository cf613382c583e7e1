// The SystemC kernel as the model uses it: a fresh context for each run.
#pragma once

#include <mutex>
#include <systemc>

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
  static std::recursive_mutex& mutex() {
    static std::recursive_mutex kernel_in_use;
    return kernel_in_use;
  }

  std::lock_guard<std::recursive_mutex> lock_;
  sc_core::sc_simcontext* outer_current_;
  sc_core::sc_simcontext* outer_default_;
  int outer_verbosity_;
};

}  // namespace vusim::timing
