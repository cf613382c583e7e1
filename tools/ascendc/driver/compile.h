// Compiles Ascend C against the simulator, with the host's compiler ($CXX, or else `c++`).
#pragma once

#include <string>
#include <vector>

#include "isa/diagnostics/diagnostic.h"

namespace vusim::cc {

struct CompileRequest {
  std::vector<std::string> inputs;  // sources, object files and libraries
  std::string output;
  bool object_only = false;
  std::vector<std::string> kernels;  // to run from the command line; by default every one
  std::vector<std::string> tiling_headers;
  std::string tiling_struct;
  std::vector<std::string> preprocessor_flags;
  std::vector<std::string> compiler_flags;
  std::vector<std::string> linker_flags;
};

// The compiler writes its own messages to standard error.
Diagnostics compile(const CompileRequest& request);

}  // namespace vusim::cc
