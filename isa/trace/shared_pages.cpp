#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "isa/trace/tensor_bytes.h"

namespace vusim {

std::unique_ptr<SharedPages> SharedPages::make(std::size_t size) {
  // Passing that limit would raise a signal.
  rlimit largest_file{};
  if (getrlimit(RLIMIT_FSIZE, &largest_file) != 0 || size > largest_file.rlim_cur) return nullptr;
  const int file = memfd_create("tensor", MFD_CLOEXEC);
  if (file < 0) return nullptr;
  if (ftruncate(file, static_cast<off_t>(size)) == 0) return adopt(file, size);
  close(file);
  return nullptr;
}

std::unique_ptr<SharedPages> SharedPages::adopt(int descriptor, std::size_t size) {
  void* mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (mapping == MAP_FAILED) {
    close(descriptor);
    return nullptr;
  }
  return std::unique_ptr<SharedPages>(
      new SharedPages(descriptor, {static_cast<std::byte*>(mapping), size}));
}

SharedPages::~SharedPages() {
  munmap(bytes.data(), bytes.size());
  close(descriptor);
}

}  // namespace vusim
