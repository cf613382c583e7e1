#include "isa/machine/global_memory.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace vusim {
namespace {

constexpr Bytes kPageBytes{16 * 1024};

}  // namespace

void GlobalMemory::map(Bytes address, std::span<std::byte> memory) {
  if (!memory.empty()) mappings_[address] = memory;
}

GlobalMemory::Piece GlobalMemory::find(Bytes address) const {
  const auto next = mappings_.upper_bound(address);
  if (next != mappings_.begin()) {
    const auto& [begin, memory] = *std::prev(next);
    const auto offset = static_cast<std::size_t>((address - begin).count());
    if (offset < memory.size()) return {memory.data() + offset, memory.size() - offset};
  }
  const Bytes offset = address % kPageBytes;
  Bytes size = kPageBytes - offset;
  if (next != mappings_.end()) size = std::min(size, next->first - address);
  const auto page = pages_.find(address / kPageBytes);
  return {page == pages_.end() ? nullptr : page->second.get() + offset.count(),
          static_cast<std::size_t>(size.count())};
}

void GlobalMemory::read(Bytes address, std::span<std::byte> into) const {
  while (!into.empty()) {
    const Piece piece = find(address);
    const std::size_t size = std::min(piece.size, into.size());
    if (piece.data == nullptr) {
      std::memset(into.data(), 0, size);
    } else {
      std::memcpy(into.data(), piece.data, size);
    }
    into = into.subspan(size);
    address += Bytes{static_cast<std::int64_t>(size)};
  }
}

void GlobalMemory::note_tile(ByteRange bytes) {
  const Bytes next = bytes.begin * 2 - std::exchange(last_tile_, bytes.begin);
  coming_ = next > bytes.begin ? find(next) : Piece{};
  coming_.size =
      coming_.data == nullptr ? 0 : std::min<std::size_t>(coming_.size, bytes.size().count());
}

void GlobalMemory::write(Bytes address, std::span<const std::byte> from) {
  while (!from.empty()) {
    const Piece piece = find(address);
    if (piece.data == nullptr) {
      pages_[address / kPageBytes] = std::make_unique<std::byte[]>(kPageBytes.count());
      continue;
    }
    const std::size_t size = std::min(piece.size, from.size());
    std::memcpy(piece.data, from.data(), size);
    from = from.subspan(size);
    address += Bytes{static_cast<std::int64_t>(size)};
  }
}

Bytes GlobalMemory::allocated() const {
  return kPageBytes * static_cast<std::int64_t>(pages_.size());
}

}  // namespace vusim
