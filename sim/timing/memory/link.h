// A bus that carries whole transfers, first come, first served.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "sim/timing/lane.h"

namespace vusim::timing {

class Link {
 public:
  // When it will have carried `op`, which takes it `cycles`, and what was ahead of that.
  Moment book(Cycles now, double cycles, OpRef op) {
    const auto arrival = static_cast<double>(now.count());
    const std::optional<OpRef> ahead = free_at_ > arrival ? last_served_ : std::nullopt;
    last_served_ = op;
    free_at_ = std::max(free_at_, arrival) + cycles;
    return {Cycles{static_cast<std::int64_t>(std::ceil(free_at_))}, ahead};
  }

 private:
  double free_at_ = 0;  // many small transfers fit in one cycle
  std::optional<OpRef> last_served_;
};

inline double cycles_for(Bytes bytes, double bytes_per_cycle) {
  return static_cast<double>(bytes.count()) / bytes_per_cycle;
}

}  // namespace vusim::timing
