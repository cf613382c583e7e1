// A value for each byte of a memory, kept as ranges, so that the cost follows the number of runs
// touched and not the size of the memory. An empty map costs nothing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "isa/numbers/units.h"

namespace vusim::checking {

constexpr ByteRange hull(ByteRange a, ByteRange b) {
  return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

template <class Value>
class RangeMap {
 public:
  struct Entry {
    ByteRange bytes;
    Value value;
  };

  void assign(ByteRange bytes, Value value) {
    if (bytes.empty()) return;
    if (leaves_.empty()) leaves_.emplace_back().reserve(kFirstReserve);
    Position at = seek(bytes.begin);
    Leaf& leaf = leaves_[at.leaf];
    if (at.slot < leaf.size() && leaf[at.slot].bytes == bytes) {
      leaf[at.slot].value = value;
      return;
    }
    at.slot = cut(at, bytes);
    Entry* previous = at.slot > 0 ? &leaf[at.slot - 1] : nullptr;
    if (previous != nullptr && previous->bytes.end == bytes.begin && previous->value == value) {
      previous->bytes.end = bytes.end;
    } else {
      leaf.insert(leaf.begin() + at.slot, Entry{bytes, value});
    }
    rebalance(at.leaf);
  }

  void erase(ByteRange bytes) {
    if (bytes.empty() || leaves_.empty()) return;
    const Position at = seek(bytes.begin);
    const Leaf& leaf = leaves_[at.leaf];
    if (at.slot == leaf.size() || bytes.end <= leaf[at.slot].bytes.begin) return;
    cut(at, bytes);
    rebalance(at.leaf);
  }

  void clear() {
    if (leaves_.empty()) return;
    leaves_.resize(1);
    leaves_.front().clear();
    hint_ = {};
  }

  // The lowest entry that overlaps `bytes`, whole; null if there is none.
  [[nodiscard]] const Entry* find(ByteRange bytes) const {
    if (bytes.empty() || leaves_.empty()) return nullptr;
    const Position at = seek(bytes.begin);
    const Leaf& leaf = leaves_[at.leaf];
    return at.slot < leaf.size() && leaf[at.slot].bytes.begin < bytes.end ? &leaf[at.slot]
                                                                          : nullptr;
  }

  // Calls `visit(ByteRange, Value)` for each part of `bytes` that has a value, lowest first.
  template <class Visit>
  void for_each(ByteRange bytes, Visit&& visit) const {
    if (bytes.empty() || leaves_.empty()) return;
    for (Position at = seek(bytes.begin); at.leaf < leaves_.size(); at = {at.leaf + 1, 0}) {
      for (const Leaf& leaf = leaves_[at.leaf]; at.slot < leaf.size(); ++at.slot) {
        const Entry& entry = leaf[at.slot];
        if (bytes.end <= entry.bytes.begin) return;
        visit(ByteRange{std::max(entry.bytes.begin, bytes.begin),
                        std::min(entry.bytes.end, bytes.end)},
              entry.value);
      }
    }
  }

 private:
  // Entries are sorted and disjoint. They are split into short leaves so that an insertion moves
  // few of them. Only a sole leaf is ever empty.
  using Leaf = std::vector<Entry>;

  struct Position {
    std::size_t leaf = 0;
    std::size_t slot = 0;
  };

  static constexpr std::size_t kFirstReserve = 8;
  static constexpr std::size_t kShortLeaf = 62;  // one assignment adds two entries at most
  static constexpr std::size_t kLeavesPerEntry = 32;
  static constexpr std::size_t kNearSlots = 8;

  // The first entry that ends after `address`, or else the end of the last leaf.
  Position seek(Bytes address) const {
    const auto before = [address](const Entry& entry) { return entry.bytes.end <= address; };
    // Runs mostly come in rising order, so the answer is usually the last one or just behind it.
    if (hint_.leaf < leaves_.size() && hint_.slot > 0) {
      const Leaf& near = leaves_[hint_.leaf];
      const std::size_t end = std::min(hint_.slot + kNearSlots, near.size());
      if (hint_.slot < end && before(near[hint_.slot - 1])) {
        while (hint_.slot < end && before(near[hint_.slot])) ++hint_.slot;
        if (hint_.slot < end) return hint_;
      }
    }
    const auto leaf = std::partition_point(leaves_.begin(), leaves_.end() - 1,
                                           [&](const Leaf& each) { return before(each.back()); });
    hint_.leaf = leaf - leaves_.begin();
    hint_.slot = std::partition_point(leaf->begin(), leaf->end(), before) - leaf->begin();
    return hint_;
  }

  // Takes `bytes` out of the map, and gives the slot of the gap in the leaf of `at`.
  std::size_t cut(Position at, ByteRange bytes) {
    Leaf& leaf = leaves_[at.leaf];
    if (at.slot < leaf.size() && leaf[at.slot].bytes.begin < bytes.begin) {
      const Entry whole = leaf[at.slot];
      leaf[at.slot++].bytes.end = bytes.begin;
      if (bytes.end < whole.bytes.end) leaf.insert(leaf.begin() + at.slot, whole);
    }
    drop_until(leaf, at.slot, bytes.end);
    if (at.slot < leaf.size()) return at.slot;

    const auto next = leaves_.begin() + at.leaf + 1;
    const auto survivor = std::find_if(
        next, leaves_.end(), [&](const Leaf& each) { return bytes.end < each.back().bytes.end; });
    if (survivor != leaves_.end()) drop_until(*survivor, 0, bytes.end);
    leaves_.erase(next, survivor);
    return at.slot;
  }

  static void drop_until(Leaf& leaf, std::size_t slot, Bytes end) {
    const auto first = leaf.begin() + slot;
    const auto survivor =
        std::find_if(first, leaf.end(), [end](const Entry& each) { return end < each.bytes.end; });
    if (survivor != leaf.end()) survivor->bytes.begin = std::max(survivor->bytes.begin, end);
    leaf.erase(first, survivor);
  }

  void rebalance(std::size_t index) {
    Leaf& leaf = leaves_[index];
    // A split moves all later leaves, so leaves grow longer as they grow many.
    if (leaf.size() > std::max(kShortLeaf, leaves_.size() / kLeavesPerEntry)) {
      Leaf upper(leaf.begin() + leaf.size() / 2, leaf.end());
      leaf.resize(leaf.size() / 2);
      leaves_.insert(leaves_.begin() + index + 1, std::move(upper));
    } else if (leaf.empty() && leaves_.size() > 1) {
      leaves_.erase(leaves_.begin() + index);
    }
  }

  std::vector<Leaf> leaves_;
  mutable Position hint_;
};

}  // namespace vusim::checking
