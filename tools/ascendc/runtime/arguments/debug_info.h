// Where the debug information of loaded code is, and a walk through it.
#pragma once

#include <elfutils/libdw.h>

#include <functional>
#include <optional>

namespace vusim::abi {

struct CodePlace {
  const char* file = nullptr;  // the program or library, for as long as it is loaded
  Dwarf_Addr address = 0;      // as that file has it
};

// Nothing if no loaded file holds the address.
std::optional<CodePlace> locate_code(const void* address);

// Visits the root of each compilation unit; of a file without debug information, none.
void for_each_unit(const char* path, const std::function<void(Dwarf_Die&)>& visit);

}  // namespace vusim::abi
