// Compiles Ascend C against the simulator, with the host's compiler ($CXX, or else `c++`).
#pragma once

#include <string>
#include <vector>

#include "isa/diagnostics/diagnostic.h"

namespace vusim::cc {

enum class Product : std::uint8_t {
  App,
  Object,
  Library,  // for the worker to load; it has those of the `kernels` that the sources define
  Host,     // a library of an operator's host code, which sees the host interface and no Ascend C
};

struct CompileRequest {
  std::vector<std::string> inputs;  // sources, object files and libraries
  std::string output;
  Product product = Product::App;
  std::vector<std::string> kernels;  // to run from the command line; by default every one
  std::vector<std::string> tiling_headers;
  std::string tiling_struct;
  std::string vendor_library;  // a checkout of asc-devkit, or empty for our own library
  std::vector<std::string> preprocessor_flags;
  std::vector<std::string> compiler_flags;
  std::vector<std::string> linker_flags;
};

struct Built {
  std::vector<std::string> functions;  // that can be launched, with any `main`
  std::vector<std::string> kernels;    // every `__global__` function of the sources
  // All that it was made from, and the missing files that would have been included instead.
  std::vector<std::string> files;
  std::vector<std::string> own_files;  // the sources, and the user's headers that they include
};

// The compiler writes its messages to standard error; but those on a library are in the errors.
Expected<Built> compile(const CompileRequest& request);

}  // namespace vusim::cc
