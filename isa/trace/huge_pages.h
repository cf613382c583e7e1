// Memory for long traces. Touching it first in 4 KiB pages takes longer than simulating it does.
#pragma once

#include <cstddef>

namespace vusim {

inline constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

// Blocks of nearly a huge page or more are aligned to one and offered to the kernel as such.
void* allocate_pages(std::size_t bytes);
void free_pages(void* memory, std::size_t bytes);

template <class T>
struct HugePageAllocator {
  using value_type = T;

  HugePageAllocator() = default;
  template <class Other>
  explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_pages(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) { free_pages(memory, count * sizeof(T)); }
  bool operator==(const HugePageAllocator&) const = default;
};

}  // namespace vusim
