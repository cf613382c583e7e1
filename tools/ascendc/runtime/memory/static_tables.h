// A kernel's own static arrays, such as `const __gm__ int32_t table[256]`, which a device loads
// into global memory with the code.
#pragma once

#include <cstddef>
#include <deque>
#include <set>
#include <string>
#include <vector>

#include "tools/ascendc/runtime/memory/device_memory.h"

namespace vusim::abi {

class StaticTables {
 public:
  struct Table {
    std::string name;
    const std::byte* start = nullptr;
    Allocation allocation;
    std::vector<std::byte> copy;  // of a constant, which the host would not let a copy write
  };

  // Nothing else tells the host's static arrays from the kernel's.
  void note_host_pointer(const void* pointer) { host_pointers_.insert(pointer); }
  // The one that holds the address; null if there is none.
  Table* find(const void* address);

 private:
  std::deque<Table> tables_;
  std::set<const void*> host_pointers_;
};

}  // namespace vusim::abi
