// `--cuda`: has the separate program vusim-cuda check a run. However many runs it is given, it
// starts that program once.
#pragma once

#include "sim/run/simulate.h"
#include "tools/crosscheck/connection.h"

namespace vusim {

class CudaChecker {
 public:
  explicit CudaChecker(std::string program = crosscheck::find_cuda_program())
      : connection_(std::move(program)) {}

  // Adds a `cuda-library` check for each `.expect` and a `cuda-replay` check for each output, and
  // their diagnostics. A result that did not run is left alone.
  void check(Result& result, const SimOptions& options);

 private:
  crosscheck::Connection connection_;
};

}  // namespace vusim
