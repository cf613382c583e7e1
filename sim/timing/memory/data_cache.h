// The scalar unit's data cache. It replaces the line that was used longest ago; writing a dirty one
// back costs S nothing.
#pragma once

#include <list>
#include <unordered_map>

#include "sim/timing/memory/sockets.h"

namespace vusim::timing {

class DataCache final : public sc_core::sc_module, public sc_core::sc_interface {
 public:
  DataCache(const sc_core::sc_module_name& name, const ChipFigures& figures, Target& memory,
            std::size_t chip_core)
      : sc_module(name),
        memory_(memory, chip_core),
        capacity_(static_cast<std::size_t>(kKibibyte * figures.scalar.data_cache.value /
                                           kDataCacheLineBytes)) {}

  // Whether it had the line. It has it afterwards, and a miss must fetch it from `memory()`.
  bool hits(Bytes line) {
    const auto [entry, missed] = places_.try_emplace(line.count());
    if (!missed) {
      lines_.splice(lines_.begin(), lines_, entry->second);
      return true;
    }
    entry->second = lines_.insert(lines_.begin(), line);
    if (lines_.size() > capacity_) {
      places_.erase(lines_.back().count());
      lines_.pop_back();
    }
    return false;
  }

  void clear() {
    lines_.clear();
    places_.clear();
  }

  Requester& memory() { return memory_; }

 private:
  Requester memory_;
  std::size_t capacity_;
  std::list<Bytes> lines_;  // the latest first
  std::unordered_map<std::int64_t, std::list<Bytes>::iterator> places_;
};

}  // namespace vusim::timing
