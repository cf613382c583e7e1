// Turns a launch's numbers and fields into the bytes of the C++ type that takes them.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "isa/asm/launch.h"
#include "tools/ascendc/runtime/arguments/struct_layout.h"

namespace vusim::abi {

// Why a value does not suit its type.
struct Misfit {
  int column = 0;
  std::string message;
  std::string fix;
};

using ValueBytes = std::variant<std::vector<std::byte>, Misfit>;
// Where a kernel finds the buffer that a value names.
using AddressOf = std::function<void*(const LaunchValue&)>;

// Messages call the value `name`. Fields that it leaves out are zero.
ValueBytes bytes_of(const LaunchValue& value, const Layout& type, const std::string& name,
                    const AddressOf& address_of);

// Of a parameter that takes a number.
Layout number_layout(const Parameter& parameter);

// "rows (uint32_t), epsilon (float)"
std::string field_list(const Layout& type);

}  // namespace vusim::abi
