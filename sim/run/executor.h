// Where a program's values come from. Assembly has its whole trace before it runs, and a kernel
// makes its trace as it runs; everything else about a run is the same for both.
#pragma once

#include "sim/run/options.h"
#include "sim/run/result.h"

namespace vusim {

class Executor {
 public:
  virtual ~Executor() = default;

  // Runs `result.program` on `result.inputs`, and fills in the trace, the buffers and the steps.
  // Gives what it found on the way, and clears `result.ran` if that leaves nothing to time.
  virtual Diagnostics execute(Result& result, const SimOptions& options) const = 0;
  // Whether `execute` leaves the operations as they are, so that they can be timed while it runs.
  [[nodiscard]] virtual bool keeps_operations() const { return false; }
  // The final contents of one buffer on other data. The program stays as it is.
  virtual Expected<Tensor> rerun(Program& program, const InitialData& data, BufferId output,
                                 const SimOptions& options) const = 0;
};

// Executes the operations of the trace. It refuses a program that launches kernels.
const Executor& trace_executor();

}  // namespace vusim
