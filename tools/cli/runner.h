// From a command line's programs and options to Results: what `run`, `compare` and `check` share.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tools/crosscheck/cuda_checker.h"
#include "tools/options/input_files.h"
#include "tools/options/run_options.h"

namespace vusim {

OptionGroup cuda_options();  // --cuda

class Runner {
 public:
  // Reads the options, parses each program once and loads the `--in` files.
  static Expected<Runner> create(const Arguments& arguments,
                                 const std::vector<std::string>& programs);

  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }
  [[nodiscard]] const RunSettings& settings() const { return settings_; }
  // For a command that needs more of a run, such as its timeline.
  RunSettings& settings() { return settings_; }

  // Every Result of a command is finished here.
  Result run(const Source& source, const Params& params);

 private:
  Runner(RunSettings settings, std::vector<Source> sources, InputFiles inputs);

  RunSettings settings_;
  std::vector<Source> sources_;
  InputFiles inputs_;
  std::unique_ptr<CudaChecker> cuda_;  // with --cuda
};

}  // namespace vusim
