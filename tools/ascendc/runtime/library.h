// What compiled Ascend C tells the runtime about itself as it is loaded.
#pragma once

#include <string>
#include <vector>

#include "tools/ascendc/job/job.h"

namespace vusim::abi {

struct Kernel {
  KernelSignature signature;
  void (*run)(const Argument* arguments);
  Caller declared;
};

struct Library {
  std::vector<Kernel> kernels;
  std::vector<StructType> tiling_structs;  // those that a GET_TILING_DATA reads
  std::string chosen_struct;               // by `--tiling-struct` or `--tiling`
  int (*host_main)(int, char**, char**) = nullptr;
};

// All that was loaded since the last call.
Library take_library();

}  // namespace vusim::abi
