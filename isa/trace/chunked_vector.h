// A sequence that grows in chunks, so that a long one is never copied or held twice.
#pragma once

#include <bit>
#include <cstddef>
#include <vector>

#include "isa/trace/huge_pages.h"

namespace vusim {

// Lets a range-for walk anything that can be indexed.
template <class Sequence>
class IndexIterator {
 public:
  IndexIterator(const Sequence& sequence, std::size_t index)
      : sequence_(&sequence), index_(index) {}
  const auto& operator*() const { return (*sequence_)[index_]; }
  IndexIterator& operator++() {
    ++index_;
    return *this;
  }
  bool operator==(const IndexIterator&) const = default;

 private:
  const Sequence* sequence_;
  std::size_t index_;
};

// References stay valid as it grows, but for those into the first chunk while that is not full.
template <class T>
class ChunkedVector {
 public:
  T& push_back(const T& value) {
    if (size_ % kChunk == 0) chunks_.emplace_back().reserve(size_ == 0 ? kFirstReserve : kChunk);
    // Doubling further would copy and touch more than a whole chunk costs.
    if (size_ == kLastDoubling) chunks_.back().reserve(kChunk);
    ++size_;
    return chunks_.back().emplace_back(value);
  }
  T& operator[](std::size_t index) { return chunks_[index / kChunk][index % kChunk]; }
  const T& operator[](std::size_t index) const { return chunks_[index / kChunk][index % kChunk]; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  [[nodiscard]] IndexIterator<ChunkedVector> begin() const { return {*this, 0}; }
  [[nodiscard]] IndexIterator<ChunkedVector> end() const { return {*this, size_}; }

 private:
  static constexpr std::size_t kChunk = kHugePageBytes / sizeof(T);
  static constexpr std::size_t kFirstReserve = 16;
  static constexpr std::size_t kLastDoubling = std::bit_floor(kChunk / 2);

  std::vector<std::vector<T, HugePageAllocator<T>>> chunks_;
  std::size_t size_ = 0;
};

}  // namespace vusim
