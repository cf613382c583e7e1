// Global memory: a sparse 16 GiB that reads as zero where nothing was written.
#pragma once

#include <algorithm>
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

  // A kernel's tiles mostly lie a fixed stride apart. After a copy has told of one, arithmetic can
  // have the host fetch the next one meanwhile, a few bytes at a time.
  void note_tile(ByteRange bytes);
  void prefetch(Bytes count) {
    constexpr std::size_t kHostLine = 64;
    const std::size_t size = std::min<std::size_t>(count.count(), coming_.size);
    for (std::size_t at = 0; at < size; at += kHostLine)
      __builtin_prefetch(coming_.data + at, 0, 2);
    coming_ = {coming_.data + size, coming_.size - size};
  }

  // What has been allocated for writes outside the mappings.
  [[nodiscard]] Bytes allocated() const;

 private:
  // The bytes from `address` to the end of its mapping or page; `data` is null for a missing page.
  struct Piece {
    std::byte* data;
    std::size_t size;
  };
  [[nodiscard]] Piece find(Bytes address) const;

  Bytes last_tile_;
  Piece coming_{};
  std::map<Bytes, std::span<std::byte>> mappings_;
  std::unordered_map<std::int64_t, std::unique_ptr<std::byte[]>> pages_;
};

}  // namespace vusim
