// Flags between cores, which the model lacks. A SyncAll stands in, and the report says so.
#pragma once

#include <cstdint>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/language.h"

namespace vusim::abi {

// How often this core, which is a thread, has set a cross-core flag and not yet waited for it.
inline int& cross_core_sets(std::uint16_t flag) {
  constexpr int kFlags = 16;  // the chip keeps four bits of the id
  static thread_local int sets[kFlags];
  return sets[flag % kFlags];
}

}  // namespace vusim::abi

namespace AscendC {

// Mode 0 joins all vector cores. The wait is a SyncAll, which also orders what follows the set.
template <uint8_t kMode, pipe_t>
void CrossCoreSetFlag(uint16_t flag, VUSIM_CALLER) {
  if (kMode != 0) vusim::abi::unsupported("CrossCoreSetFlag in other modes than 0", at);
  ++vusim::abi::cross_core_sets(flag);
}
template <uint8_t kMode = 0, pipe_t = PIPE_S>
void CrossCoreWaitFlag(uint16_t flag, VUSIM_CALLER) {
  using namespace vusim::abi;
  if (cross_core_sets(flag)-- == 0) {
    trap("CrossCoreWaitFlag waits for ever: this core has not set that flag", at);
  }
  note_stand_in("CrossCoreWaitFlag", at);
  sync_all(at);
}

}  // namespace AscendC
