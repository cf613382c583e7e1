#include "tools/ascendc/runtime/memory/device_memory.h"

#include <sys/mman.h>

namespace vusim::abi {
namespace {

constexpr std::int64_t kGuardBytes = std::int64_t{1} << 20;  // a multiple of any page size

std::int64_t padded_size(std::size_t bytes) {
  return padded_end(Bytes{static_cast<std::int64_t>(bytes)}).count();
}

std::size_t mapped_size(std::size_t bytes) {
  return align_up(padded_size(bytes), kGuardBytes) + 2 * kGuardBytes;
}

}  // namespace

DeviceMemory& DeviceMemory::instance() {
  // Never destroyed: a program's own static objects may still free their memory at exit.
  static DeviceMemory& memory = *new DeviceMemory;
  return memory;
}

Allocation* DeviceMemory::allocate(std::size_t bytes) {
  if (bytes > static_cast<std::size_t>(kGmBytes.count())) return nullptr;
  void* mapping = mmap(nullptr, mapped_size(bytes), PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  std::byte* const start = static_cast<std::byte*>(mapping);
  if (mprotect(start + kGuardBytes, padded_size(bytes), PROT_READ | PROT_WRITE) != 0) {
    munmap(mapping, mapped_size(bytes));
    return nullptr;
  }
  const std::scoped_lock lock(mutex_);
  return &(allocations_[start] = {AllocationId{++made_}, start + kGuardBytes, bytes});
}

bool DeviceMemory::release(void* data) {
  const Allocation* allocation = find(data);
  if (allocation == nullptr || allocation->data != data) return false;
  const std::scoped_lock lock(mutex_);
  if (allocation->unwritten) allocation->unwritten->forget();
  std::byte* const start = allocation->data - kGuardBytes;
  munmap(start, mapped_size(allocation->size));
  allocations_.erase(start);
  return true;
}

Allocation* DeviceMemory::find(const void* address) {
  const auto* byte = static_cast<const std::byte*>(address);
  const std::scoped_lock lock(mutex_);
  auto entry = allocations_.upper_bound(byte);
  if (entry == allocations_.begin()) return nullptr;
  --entry;
  return byte < entry->first + mapped_size(entry->second.size) ? &entry->second : nullptr;
}

}  // namespace vusim::abi
