// The bytes of an allocation of `aclrtMalloc` that nothing has written. They are 0 here, and on a
// device whatever the memory held before.
//
// A store through a plain pointer is not seen. So an allocation that shows a sign of one, a byte
// that is not 0 or a page in use too early, counts as written from then on.
#pragma once

#include <span>
#include <vector>

#include "sim/check/range_map.h"

namespace vusim::abi {

class UnwrittenBytes {
 public:
  // Of fresh pages, which lie behind one that cannot be touched.
  explicit UnwrittenBytes(std::span<std::byte> memory);

  // Before vusim itself first reads the memory, which puts its pages in use.
  void note_access();
  // Ranges count from the start of the allocation. Call these before the access itself.
  void write(ByteRange bytes);
  std::vector<ByteRange> among(ByteRange bytes);

  // A copy of unwritten bytes is no better.
  void spoil(ByteRange bytes) { gaps_.assign(bytes, true); }
  void forget() { gaps_.clear(); }
  [[nodiscard]] bool any() const { return gaps_.find({Bytes{0}, size()}) != nullptr; }
  [[nodiscard]] Bytes size() const { return Bytes{std::ssize(memory_)}; }

 private:
  std::span<std::byte> memory_;
  checking::RangeMap<bool> gaps_;
  bool accessed_ = false;
};

}  // namespace vusim::abi
