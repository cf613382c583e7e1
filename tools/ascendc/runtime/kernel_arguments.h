// From a command line's `NAME=VALUE`s and `--in` files to the arguments of a kernel.
#pragma once

#include <optional>
#include <string>

#include "isa/diagnostics/diagnostic.h"
#include "isa/trace/tensor.h"
#include "vusim_ascendc/abi.h"

namespace vusim::abi {

struct ArgumentText {
  std::string name;
  Parameter parameter;
  std::optional<std::string> value;
  std::optional<std::string> file;
};

struct ArgumentData {
  std::optional<Buffer> buffer;  // for a pointer that is not null, or a tensor
  bool placed = false;           // the buffer's address was given with `@`
  Tensor data;                   // a buffer's elements if it has any, or the bytes of a value
  Diagnostics warnings;
};

Expected<ArgumentData> read_argument(const ArgumentText& text, std::uint64_t seed);

// What the command line may say for such a parameter: "TYPE[SHAPE][=DATA]", "an integer".
std::string expected_value(const Parameter& parameter);

}  // namespace vusim::abi
