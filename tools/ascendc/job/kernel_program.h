// A launch that is given on a command line, as the program that says the same. Apps of `vusim cc`
// and the short form of `vusim run` both go this way.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/run/workload.h"
#include "tools/ascendc/job/job.h"
#include "tools/options/arguments.h"

namespace vusim::abi {

inline constexpr Option kKernelOption{.name = "--kernel",
                                      .value = "NAME",
                                      .help = "The kernel to run, if there are several",
                                      .repeats = true};
inline constexpr Option kBlocksOption{"--cores", "N", "The blocks to launch (default: 1)"};
inline constexpr Option kTilingKeyOption{"--tiling-key", "N",
                                         "What TILING_KEY_IS compares with (default: 0)"};
inline constexpr Option kExpectOption{.name = "--expect",
                                      .value = "'NAME = FORMULA'",
                                      .help = "What a buffer must hold after the launch",
                                      .repeats = true};

struct KernelCall {
  KernelCall(std::string title, const Arguments& arguments);

  std::string name;  // what reports call it
  std::string file;
  std::vector<std::string> options;    // of `vusim cc`, as they are
  std::vector<std::string> templates;  // more of them, in which `{EXPR}` stands for its value
  std::vector<std::string> values;     // NAME=VALUE; a later one overrules an earlier
  std::vector<std::string> expectations;
  std::string blocks;
  std::string tiling_key;
  Params params;  // those that its texts may use, each with a value
};

// Without a name, the only one.
Expected<KernelSignature> choose_kernel(const std::vector<KernelSignature>& kernels,
                                        const std::optional<std::string>& name);
// An error if the kernel has no parameter of that name.
std::optional<Diagnostic> check_parameter_name(const KernelSignature& kernel,
                                               const std::string& name);
// What a command line may say for such a parameter: "TYPE[SHAPE][=DATA]", "an integer".
std::string expected_value(const Parameter& parameter);

// Its source, and a bare launch of each of the `functions`, at the values of `call.params`.
Expected<Launches> without_arguments(KernelCall call, const std::vector<std::string>& functions);
// Values that name no parameter of the kernel are ignored.
Expected<Workload> workload_of(const KernelCall& call, const KernelSignature& kernel,
                               const InputFiles& files, std::shared_ptr<const Executor> executor);

}  // namespace vusim::abi
