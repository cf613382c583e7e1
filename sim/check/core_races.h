// Conflicts between cores. Only SyncAll orders them, so any two accesses to the same global memory
// within one phase race.
#pragma once

#include <vector>

#include "sim/check/hazard_log.h"
#include "sim/check/step.h"

namespace vusim::checking {

class CoreRaces {
 public:
  CoreRaces(const Trace& trace, HazardLog& hazards) : trace_(trace), hazards_(hazards) {}

  void access(const Step& step);
  // Reports the races among the accesses since the last call.
  void end_phase();

 private:
  const Trace& trace_;
  HazardLog& hazards_;
  std::vector<OpRef> ops_;  // those that touch gm
  bool any_write_ = false;
};

}  // namespace vusim::checking
