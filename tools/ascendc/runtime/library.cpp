#include "tools/ascendc/runtime/library.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/ascendc/runtime/sites.h"

namespace vusim::abi {
namespace {

Library& loading_library() {
  static Library library;
  return library;
}

}  // namespace

Library take_library() { return std::exchange(loading_library(), {}); }

bool register_kernel(const KernelEntry& entry, Caller at) {
  std::vector<std::string> names = names_in_list(entry.parameter_names);
  names.resize(entry.parameter_count);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty() || std::ranges::count(names, names[i]) > 1) {
      names[i] = fmt::format("arg{}", i);
    }
  }
  loading_library().kernels.push_back(
      {{entry.name, std::move(names), {entry.parameters, entry.parameters + entry.parameter_count}},
       entry.run,
       at});
  return true;
}

bool register_tiling_struct(StructType type) {
  loading_library().tiling_structs.push_back(type);
  return true;
}

bool choose_tiling_struct(const char* name) {
  loading_library().chosen_struct = name;
  return true;
}

}  // namespace vusim::abi
