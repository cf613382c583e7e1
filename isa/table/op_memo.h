// What a pass has worked out about stored operations, kept for when a loop issues them again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "isa/table/op.h"

namespace vusim {

// An operation is known by its address, so the trace must not change while this is in use.
template <class Value>
class OpMemo {
 public:
  // Calls `work_out(Value&)` unless the answer is at hand. The result lasts until the next call.
  template <class WorkOut>
  Value& of(const Op& op, WorkOut&& work_out) {
    if (entries_.empty() && ++uses_ > kWarmUp) entries_.resize(kEntries);
    const std::size_t slot = reinterpret_cast<std::uintptr_t>(&op) / sizeof(Op) % kEntries;
    Entry& entry = entries_.empty() ? latest_ : entries_[slot];
    if (entry.op != &op) {
      entry.op = &op;
      work_out(entry.value);
    }
    return entry.value;
  }

 private:
  struct Entry {
    const Op* op = nullptr;
    Value value;
  };

  static constexpr std::size_t kEntries = 128;
  // A short program is over before a table would pay for itself.
  static constexpr std::size_t kWarmUp = 4 * kEntries;

  Entry latest_;
  std::vector<Entry> entries_;
  std::size_t uses_ = 0;
};

}  // namespace vusim
