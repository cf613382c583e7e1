#include "isa/trace/huge_pages.h"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace vusim {
namespace {

bool deserves_huge_pages(std::size_t bytes) { return bytes > kHugePageBytes / 4 * 3; }

std::size_t whole_huge_pages(std::size_t bytes) {
  return (bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
}

}  // namespace

void* allocate_pages(std::size_t bytes) {
  if (!deserves_huge_pages(bytes)) return ::operator new(bytes);
  // Maps one page too many and gives the ends back, so that alignment wastes no address space.
  const std::size_t size = whole_huge_pages(bytes);
  void* mapped = mmap(nullptr, size + kHugePageBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const std::size_t before = whole_huge_pages(address) - address;
  std::byte* memory = static_cast<std::byte*>(mapped) + before;
  if (before > 0) munmap(mapped, before);
  munmap(memory + size, kHugePageBytes - before);
#ifdef MADV_HUGEPAGE
  madvise(memory, size, MADV_HUGEPAGE);
#endif
  return memory;
}

void free_pages(void* memory, std::size_t bytes) {
  if (deserves_huge_pages(bytes)) {
    munmap(memory, whole_huge_pages(bytes));
  } else {
    ::operator delete(memory);
  }
}

}  // namespace vusim
