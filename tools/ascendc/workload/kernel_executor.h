// Runs programs that launch kernels: it has their sources compiled, and a worker launch them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tools/ascendc/job/job.h"

namespace vusim::abi {

// `options` are words of `vusim cc` that every source gets, after its own.
std::shared_ptr<const Executor> kernel_executor(const std::vector<std::string>& options = {});

struct SourceContents {
  std::vector<KernelSignature> kernels;
  bool has_host_program = false;
};

// Of the `functions`, or without any of all its kernels that are no templates.
Expected<SourceContents> describe_source(KernelSource source,
                                         const std::vector<std::string>& options,
                                         const std::vector<std::string>& functions);

}  // namespace vusim::abi
