// Conflicts between cores. Two accesses to the same global memory within one phase race, unless
// polling orders them or both write the same bytes.
#pragma once

#include <vector>

#include "sim/check/ordering/hazard_log.h"
#include "sim/check/ordering/polled_order.h"
#include "sim/check/step.h"

namespace vusim::checking {

class CoreRaces {
 public:
  // An operation that touches gm.
  struct Visit {
    OpRef ref;
    std::uint32_t turn = 0;       // in `Trace::order`
    bool writes_garbage = false;  // which is all 0 here, and so only seems to agree
    bool reads_own = false;       // only what its core has written in this phase
  };

  CoreRaces(const Trace& trace, const PolledOrder& polled, HazardLog& hazards)
      : trace_(trace), polled_(polled), hazards_(hazards) {}

  void access(const Step& step, bool writes_garbage);
  // Reports the races among the accesses since the last call.
  void end_phase();

 private:
  class Users;

  void find_own_reads();
  void compare_with_lower_cores();
  void compare_in_turn();
  void find_races(const Visit& visit, const Step& step, const Users& users);
  [[nodiscard]] bool agree(const Visit& a, const Visit& b, ByteRange shared) const;

  const Trace& trace_;
  const PolledOrder& polled_;
  HazardLog& hazards_;
  std::vector<Visit> visits_;
  bool any_write_ = false;
  RangeMap<bool> written_twice_;  // by one core
};

}  // namespace vusim::checking
