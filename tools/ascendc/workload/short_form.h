// `vusim run KERNEL.asc ARG...`: kernels that a command line launches without a program.
#pragma once

#include <string>
#include <vector>

#include "sim/run/workload.h"
#include "tools/ascendc/job/kernel_program.h"
#include "tools/ascendc/workload/kernel_executor.h"

namespace vusim::abi {

inline constexpr Option kNoSourceOption{"--no-source", "",
                                        "Refuse programs that would compile and run C++"};

OptionGroup kernel_options();

// By its extension.
bool is_kernel_file(const std::string& word);
// NAME=VALUE, and no file.
bool is_kernel_argument(const std::string& word);

// The executor for a command line's programs, which gives each source the `--define`s.
std::shared_ptr<const Executor> executor_for(const Arguments& arguments);

class ShortForm {
 public:
  // `words` are all the command's positional words, and `params` those that it sets.
  ShortForm(const Arguments& arguments, const std::vector<std::string>& words, Params params,
            const InputFiles& files);

  // One for each kernel that is asked for in the file `path`, which `words[index]` names. The ARGs
  // right behind that word overrule the others.
  Expected<std::vector<Workload>> workloads(std::size_t index, const std::string& path);
  // Compiles that file, and tells of the kernels that are asked for, or else of all.
  [[nodiscard]] Expected<SourceContents> describe(std::size_t index, const std::string& path) const;
  [[nodiscard]] bool has_kernels() const { return !kernels_.empty(); }
  // Once all files are read: the ARGs and options that no kernel took.
  [[nodiscard]] Diagnostics check_all_used() const;

 private:
  [[nodiscard]] KernelCall call_of(std::size_t index, const std::string& path) const;

  const Arguments& arguments_;
  const std::vector<std::string>& words_;
  Params params_;
  const InputFiles& files_;
  std::vector<std::string> values_;
  std::vector<KernelSignature> kernels_;
};

}  // namespace vusim::abi
