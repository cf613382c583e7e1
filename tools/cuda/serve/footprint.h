// Checks the bounds of bursts before a launch, and packs the parts of gm that they touch.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/cuda/model/instruction.h"

namespace vusim::reference {

class Footprint {
 public:
  // These throw a Refusal if the bytes are not all inside their memory.
  void add(Space space, uint64_t address, uint64_t bytes);
  void add(const Instruction& in);

  // Sorted and disjoint; whatever was added in one piece lies in one extent.
  const std::vector<Extent>& pack();
  uint64_t packed_bytes() const { return packed_bytes_; }

 private:
  void add_bursts(Space space, const Bursts& bursts, uint64_t count);

  std::vector<Extent> extents_;
  size_t pack_at_ = 0;
  uint64_t packed_bytes_ = 0;
};

}  // namespace vusim::reference
