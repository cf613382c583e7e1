// The arguments of one `.launch`, as the kernel's parameters take them.
#pragma once

#include <deque>
#include <vector>

#include "tools/ascendc/runtime/arguments/tiling_data.h"
#include "tools/ascendc/runtime/memory/program_memory.h"

namespace vusim::abi {

class LaunchArguments {
 public:
  // What does not suit the kernel cuts the recording short.
  LaunchArguments(const Job& job, const KernelLaunch& launch, const Library& library,
                  const Kernel& kernel, ProgramMemory& memory, Recording& recording);

  // Launches the kernel.
  void run();

 private:
  std::vector<const LaunchValue*> in_parameter_order();
  Argument bind(std::size_t parameter, const LaunchValue& value);
  Argument bind_pointer(std::size_t parameter, const LaunchValue& value);
  Argument bind_tensor(std::size_t parameter, const LaunchValue& value);
  ValueBytes struct_bytes(std::size_t parameter, const LaunchValue& value);
  [[nodiscard]] AddressOf address_finder() const;
  [[nodiscard]] Diagnostic describe(const Misfit& misfit) const;
  Argument refuse(const Misfit& misfit);
  Argument refuse(std::size_t parameter, const LaunchValue& value, const std::string& wanted);

  const Job& job_;
  const KernelLaunch& launch_;
  const Library& library_;
  const Kernel& kernel_;
  ProgramMemory& memory_;
  Recording& recording_;
  std::vector<Argument> arguments_;
  std::deque<std::vector<std::byte>> by_value_;
  std::deque<TilingData> by_pointer_;
};

}  // namespace vusim::abi
