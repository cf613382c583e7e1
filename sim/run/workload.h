// What every tool takes: something that has parameters, and runs. Assembly, a program that launches
// kernels and a plan all become one, and nothing above this can tell them apart.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sim/run/executor.h"

namespace vusim {

struct Workload {
  std::string name;  // what reports call it
  std::vector<std::string> param_names;
  // Its buffers, data and expectations at one point. Parameters that it lacks are ignored.
  std::function<Assembly(const Params& params, AssemblyLimits limits)> declare;
  std::shared_ptr<const Executor> executor;  // null if the declaration is its whole trace

  [[nodiscard]] Result run(const Params& params, const SimOptions& options) const;
  // A run, and then the search for the faults that rounding hides; see validate.h.
  [[nodiscard]] Result validate(const Params& params, const SimOptions& options) const;
};

// Without an executor for kernels, a program that launches them is refused when it runs.
Workload workload_of(Source source, std::shared_ptr<const Executor> kernels = nullptr);

}  // namespace vusim
