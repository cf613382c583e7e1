// What an operator's host code is asked at one shape, and what it answers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "isa/asm/launch.h"
#include "isa/diagnostics/diagnostic.h"
#include "isa/trace/tensor.h"

namespace vusim::abi {

struct TilingRequest {
  std::string library;  // of the host code
  std::string name;     // its folder's, which tells the operator if the library defines several
  std::vector<LaunchValue> arguments;
  std::vector<Tensor> buffers;  // the program's; only a small input has its bytes
  Place place;
  int cores = 0;
};

struct TilingAnswer {
  struct Operand {
    bool is_list = false;
    std::optional<double> start;  // what the framework fills an output with
  };

  std::vector<Operand> operands;  // the inputs, then the outputs
  std::uint64_t key = 0;
  std::uint32_t blocks = 0;
  Bytes workspace;  // the kernel's part
  std::vector<std::uint8_t> data;
  // How to compile its kernel.
  std::string kernel_file;  // without its extension; empty unless the definition names it
  std::vector<std::string> macros;
  std::optional<std::string> template_arguments;  // none if the key stands for none
  std::string tiling_struct;
};

}  // namespace vusim::abi
