// Notes `Trace::rewritten`, by which the checker tells cores that agree from cores that race.
#pragma once

#include <vector>

#include "isa/machine/machine.h"
#include "sim/check/range_map.h"

namespace vusim {

class RewriteWatch {
 public:
  RewriteWatch(const Machine& machine, Trace& trace) : machine_(machine), trace_(trace) {}

  // Around the execution of an operation that writes gm.
  void before(OpRef ref);
  void after(OpRef ref);

 private:
  const Machine& machine_;
  Trace& trace_;
  checking::RangeMap<CoreIndex> writers_;  // by extent, which is enough to rule most writes out
  std::vector<ByteRange> shared_;
  std::vector<ByteRange> watched_;
  std::vector<std::byte> old_bytes_;  // of `watched_`
  std::vector<std::byte> new_bytes_;
};

}  // namespace vusim
