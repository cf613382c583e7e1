// What a call of <vusim/commands.h> is given besides its programs.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "vusim/arrays.h"

namespace vusim::api {

// One run, for which a reference is asked.
struct Case {
  std::map<std::string, std::string> params;
  std::map<std::string, Array> inputs;  // as they were before the run
  std::string buffer;                   // whose values are wanted
  Dimensions shape;                     // of that buffer
};

// A function in place of an `.expect`. An element may be off by atol + rtol * |expected|. If
// neither is given, atol is 1e-5 and rtol is 1.3e-6 for f32, 1e-3 for f16 and 1.6e-2 for bf16;
// integers are exact.
struct Reference {
  // Row after row. It is called on the caller's thread, and what it throws ends the call.
  std::function<std::vector<double>(const Case&)> values;
  std::optional<double> rtol;
  std::optional<double> atol;
  std::string name = "the reference";  // what findings call it
};

struct Request {
  // As `-D` takes them: {"N", "512"}, or in a sweep {"N", "1:4096"}.
  std::map<std::string, std::string> params;
  // For a program's buffers. Each has its buffer's type, and its shape or that shape flattened.
  std::map<std::string, Span> inputs;
  // For an Ascend C source, by parameter: buffers, and all else as the command line writes it, such
  // as {"n", "64"}, {"tiling", "{rows=16}"} or {"y", "f16[16, N]"}.
  std::map<std::string, Span> buffers;
  std::map<std::string, std::string> arguments;
  // By buffer; the empty name stands for the only output.
  std::map<std::string, Reference> references;
  std::vector<std::string> keep;     // buffers that a run gives besides its outputs
  std::vector<std::string> options;  // further words of the command line: {"--chip", "910b4"}
  // Programs that are in no file, by the names that the call gives them.
  std::map<std::string, std::string> texts;
  // Called about twenty times a second while the call waits. What it throws ends the call at once.
  std::function<void()> while_waiting;
  // The `vusim` that does the work; by default the one in the `bin` beside the library's folder.
  std::string executable;
};

}  // namespace vusim::api
