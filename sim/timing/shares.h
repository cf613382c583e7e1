// Which parameters decide a run's cycles. Pipes work side by side, so this is an estimate: the pipe
// that is held longest counts in full, and all other time in proportion fills the rest of the run.
// That is exact where pipes take turns, and where one of them hides all the others.
#pragma once

#include <array>
#include <vector>

#include "sim/chip/figures.h"
#include "sim/timing/timing.h"

namespace vusim::timing {

class CyclesByParameter {
 public:
  void add(std::size_t parameter, Cycles cycles) {
    parts_[parameter] += cycles;
    total_ += cycles;
  }
  Cycles operator[](std::size_t parameter) const { return parts_[parameter]; }
  [[nodiscard]] Cycles total() const { return total_; }

 private:
  std::array<Cycles, kMaxChipParameters> parts_{};
  Cycles total_;
};

// One pipe's time.
struct Ledger {
  // In which it could do nothing else: its work, and its waits for memory and at barriers.
  CyclesByParameter held;
  // With nothing to start while an instruction or a result was on its way.
  CyclesByParameter exposed;
};

using CoreLedgers = std::array<Ledger, kPipeCount>;

// Sets `shares` and `balance`, from `cycles`.
void apportion(Timing& timing, const std::vector<CoreLedgers>& cores);

}  // namespace vusim::timing
