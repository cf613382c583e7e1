// Global memory: a sparse 16 GiB that reads as zero where nothing was written.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <unordered_map>

#include "isa/numbers/units.h"

namespace vusim {

class GlobalMemory {
 public:
  // Lets the caller's own memory stand at `address`, with no copy. It must outlive every access and
  // overlap no other mapping.
  void map(Bytes address, std::span<std::byte> memory);

  void read(Bytes address, std::span<std::byte> into) const;
  void write(Bytes address, std::span<const std::byte> from);

  // What has been allocated for writes outside the mappings.
  [[nodiscard]] Bytes allocated() const;

 private:
  // The bytes from `address` to the end of its mapping or page; `data` is null for a missing page.
  struct Piece {
    std::byte* data;
    std::size_t size;
  };
  [[nodiscard]] Piece find(Bytes address) const;

  std::map<Bytes, std::span<std::byte>> mappings_;
  std::unordered_map<std::int64_t, std::unique_ptr<std::byte[]>> pages_;
};

}  // namespace vusim
