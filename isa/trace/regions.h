// The named parts of a program that a report times: each `.region`, and each C++ function.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isa/trace/trace.h"

namespace vusim {

using RegionIndex = std::uint32_t;

// Parts that have the same name are one region.
class Regions {
 public:
  static constexpr RegionIndex kNone = UINT32_MAX;

  explicit Regions(const Trace& trace);

  // By RegionIndex, in the order of their sites.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  // The function that holds the line, or `kNone`.
  [[nodiscard]] RegionIndex function_at(SiteId site) const {
    return site == SiteId::None ? kNone : functions_[static_cast<std::size_t>(site)];
  }

  // Calls `visit(RegionIndex, FrameId entry)` for each `.region` around a frame, from the inside.
  template <class Visit>
  void for_each_around(FrameId frame, Visit&& visit) const {
    if (entries_.empty()) return;
    for (; frame != FrameId::None; frame = trace_[frame].parent) {
      if (trace_[frame].value != Frame::kRegionEntry) continue;
      visit(entries_[static_cast<std::size_t>(trace_[frame].site)], frame);
    }
  }

 private:
  const Trace& trace_;
  std::vector<std::string> names_;
  std::vector<RegionIndex> functions_;  // by SiteId
  std::vector<RegionIndex> entries_;    // by SiteId; empty if no `.region` was entered
};

}  // namespace vusim
