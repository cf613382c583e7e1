// The device's global memory, as the host program allocates it. Kernels reach it in place.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>

#include <memory>
#include "isa/table/geometry.h"
#include "tools/ascendc/runtime/memory/unwritten_bytes.h"

namespace vusim::abi {

// The vendor's allocator rounds a size up to a block and adds one more, and programs count on it.
constexpr Bytes padded_end(Bytes end) { return align_up(end, kBlockBytes) + kBlockBytes; }

// An address may be given out again after it is freed, but this never is.
enum class AllocationId : std::uint64_t {};

struct Allocation {
  AllocationId id{};
  std::byte* data = nullptr;
  std::size_t size = 0;
  bool written = false;  // the host or an earlier launch may have put data there
  std::shared_ptr<UnwrittenBytes> unwritten;  // of the host program's, where they can be followed
};

// Each allocation lies between two unmapped stretches. A pointer that has strayed into one still
// tells its allocation, and a plain C++ access there faults instead of damaging the host's data.
class DeviceMemory {
 public:
  static DeviceMemory& instance();

  // Zeroed; null if there is no room.
  Allocation* allocate(std::size_t bytes);
  // False if no allocation starts there.
  bool release(void* data);
  // The allocation that holds the address or lies next to it; null if there is none.
  Allocation* find(const void* address);

 private:
  std::mutex mutex_;
  std::uint64_t made_ = 0;
  std::map<const std::byte*, Allocation> allocations_;  // by the start of the stretch before each
};

}  // namespace vusim::abi
