// Runs the host's compiler: $CXX, or else `c++`.
#pragma once

#include <string>
#include <vector>

#include "isa/diagnostics/diagnostic.h"

namespace vusim::cc {

using Words = std::vector<std::string>;

// With the flags that make its C++ that of Ascend C.
Words compiler_command();

// Gives whether the compiler succeeded. Its messages go to the file `log`, or without one to
// standard error.
Expected<bool> run_compiler(const Words& arguments, const std::string& log);

// A `syntax` error for a run that failed, with what it wrote to `log`.
Diagnostic compiler_refused(const std::string& source, const std::string& log);

}  // namespace vusim::cc
