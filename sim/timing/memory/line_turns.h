// Cores that want one 512-byte line take turns. The lines are spread over slices, each of which
// serves its requests in order, so one that waits for its turn holds up those behind it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/chip/transfer.h"

namespace vusim::timing {

class LineTurns {
 public:
  explicit LineTurns(std::int64_t slices) : slices_(static_cast<std::uint64_t>(slices)) {}

  // When the transfer has its lines, which it then keeps for `turn`. Calls come in time order.
  Cycles take(Cycles now, std::size_t core, const Bursts& bursts, Cycles turn);

 private:
  using Slices = std::uint64_t;  // a bit for each

  struct Turn {
    std::size_t core = 0;
    Bursts bursts;
    Cycles end;
  };

  // Those that hold a line which both touch.
  [[nodiscard]] Slices shared_slices(const Bursts& first, const Bursts& second) const;

  std::uint64_t slices_;
  std::vector<Turn> turns_;  // that are not over, in order of arrival
  std::array<Cycles, sizeof(Slices) * 8> blocked_until_{};
  Cycles last_block_;
};

}  // namespace vusim::timing
