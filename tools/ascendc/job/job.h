// A program's launches as work for the Ascend C runtime, and what comes back. An app of `vusim cc`
// does the work itself, and `vusim` has a worker process do it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/run/executor.h"
#include "vusim_ascendc/abi.h"

namespace vusim::abi {

inline constexpr std::int64_t kMaxBlocks = 65535;

struct KernelSignature {
  std::string name;
  std::vector<std::string> parameter_names;
  std::vector<Parameter> parameters;
};

struct Job {
  Launches launches;
  InitialData inputs;                // for each of the program's buffers
  std::vector<BufferId> from_files;  // the vendor's tools pad tiling data that they save
  std::vector<BufferId> wanted;
  bool values_only = false;  // neither the trace nor the unwritten outputs are of interest
  SimOptions options;
};

struct Recorded {
  Trace trace;            // without operations unless it is `finished`
  bool finished = false;  // every launch got to its end, and all that it issued was legal
  bool hung = false;
  Diagnostics findings;
  std::vector<BufferValues> buffers;
  std::vector<BufferValues> further_inputs;  // tiling data, and a host program's buffers
  std::vector<StepValues> steps;
  std::vector<std::string> stand_ins;
  std::string printed;
};

class JobExecutor : public Executor {
 public:
  explicit JobExecutor(std::function<Recorded(const Job&)> run) : run_(std::move(run)) {}

  Diagnostics execute(Result& result, const SimOptions& options) const override;
  Expected<Tensor> rerun(Program& program, const InitialData& data, BufferId output,
                         const SimOptions& options) const override;

 private:
  std::function<Recorded(const Job&)> run_;
};

}  // namespace vusim::abi
