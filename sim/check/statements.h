// Tells what a user wrote from what a library call issued on the user's behalf.
#pragma once

#include <vector>

#include "isa/trace/trace.h"

namespace vusim::checking {

// In a C++ kernel one call may issue mask writes, barriers and instructions, all at one site. The
// user can remove none of them alone, so advice to do so would be noise.
class Statements {
 public:
  explicit Statements(const Trace& trace);

  // For a barrier or a mask write: it is a statement of its own in the user's source.
  [[nodiscard]] bool written_by_user(const Op& op) const {
    const auto site = static_cast<std::size_t>(op.site);
    return !op.inserted && op.site != SiteId::None && (site >= calls_.size() || !calls_[site]);
  }

 private:
  std::vector<bool> calls_;  // by site: it issues more than barriers and mask writes
};

}  // namespace vusim::checking
