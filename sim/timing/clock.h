// SystemC's time in cycles.
//
// A module may work out its next steps ahead of the kernel, so whatever it sends carries its time.
// It lets the kernel catch up before it starts an instruction or touches anything that cores share.
//
// Pipes act on the rising edge of a cycle. The memory arbitrates on the falling one, when it has
// all the cycle's requests, so no result depends on the order in which SystemC runs processes.
#pragma once

#include <systemc>

#include "isa/numbers/units.h"

namespace vusim::timing {

class Clock {
 public:
  // In units of SystemC's time resolution.
  explicit Clock(std::uint64_t period = 2) : period_(period) {}

  [[nodiscard]] sc_core::sc_time half_cycle() const {
    return sc_core::sc_time::from_value(period_ / 2);
  }
  [[nodiscard]] sc_core::sc_time time_of(Cycles cycles) const {
    return sc_core::sc_time::from_value(static_cast<std::uint64_t>(cycles.count()) * period_);
  }
  [[nodiscard]] Cycles cycle_at(const sc_core::sc_time& time) const {
    return Cycles{static_cast<std::int64_t>(time.value() / period_)};
  }
  [[nodiscard]] Cycles now() const { return cycle_at(sc_core::sc_time_stamp()); }
  // Zero if the cycle has begun.
  [[nodiscard]] sc_core::sc_time delay_until(Cycles cycle) const {
    const sc_core::sc_time time = time_of(cycle);
    const sc_core::sc_time& now = sc_core::sc_time_stamp();
    return time > now ? time - now : sc_core::SC_ZERO_TIME;
  }

  // True if the kernel has reached `cycle`. If not, the calling method will run again when it has.
  [[nodiscard]] bool reached(Cycles cycle) const {
    if (static_cast<std::uint64_t>(cycle.count()) * period_ <= sc_core::sc_time_stamp().value()) {
      return true;
    }
    sc_core::next_trigger(delay_until(cycle));
    return false;
  }

 private:
  std::uint64_t period_;
};

}  // namespace vusim::timing
