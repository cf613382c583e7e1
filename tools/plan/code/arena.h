// The Unified Buffer as one plan sees it: fixed buffers, and scratch that stages take in turns.
#pragma once

#include <optional>
#include <vector>

#include "tools/plan/code/code.h"

namespace vusim::plan {

// The banks come in sets of this size; a write can hold up only the reads in its own set.
inline constexpr Bytes kBankSetBytes{64 * 1024};

class Arena {
 public:
  Arena(std::vector<ByteRange> fixed, Bytes budget);

  // What the scratch may take in all.
  [[nodiscard]] Bytes budget() const { return budget_; }
  [[nodiscard]] Bytes used() const;
  // Where `size` bytes could go while `live` is still needed: the thriftiest place first, then the
  // thriftiest for each other bank set and half of the bank groups.
  [[nodiscard]] std::vector<Bytes> places(Bytes size, ByteRange live) const;
  void take(ByteRange range);
  // One buffer for each run of scratch bytes: `work`, `work2`...
  [[nodiscard]] std::vector<Buffer> buffers(DataType type) const;

 private:
  [[nodiscard]] Bytes growth(ByteRange range) const;

  std::vector<ByteRange> fixed_;
  std::vector<ByteRange> scratch_;  // sorted, and with gaps between them
  Bytes budget_;
};

}  // namespace vusim::plan
