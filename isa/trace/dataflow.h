// What an operation reads and writes, for the passes that follow data without computing it.
#pragma once

#include <functional>
#include <span>

#include "isa/table/footprint.h"
#include "isa/trace/trace.h"

namespace vusim {

// The bytes of an operand that `is_scattered`. Where data decides them, there are none until the
// Machine has run the operation.
std::vector<ByteRange> scattered_runs(const Trace& trace, OpRef ref, Role role);

// An element in memory. One narrower than a byte is given as the byte that holds it.
struct Element {
  Role role = Role::Dst;
  Space space = Space::Ub;
  ByteRange bytes;
};

// One result and the elements that it is computed from. A Select lists the bit and the chosen
// source; a Gather the offset and the element that it points at; a pad of a DataCopyPad nothing.
struct Flow {
  std::int64_t repeat = 0;
  std::int64_t lane = 0;  // of the destination's footprint
  Element result;         // its bytes are empty for a sum that goes to the accumulator
  std::span<const Element> sources;
  // It has no result. Its sources, scores or a bit, decide which data the later flows move.
  bool steers = false;
};

// For a vector instruction or a transfer: calls `visit` once per repeat (or burst), with all its
// flows, because a repeat reads everything before it writes anything; a GatherMask counts as one
// repeat. Element by element, so slow: use the footprints where they are enough.
// It leaves out the repeats for which `is_done` says so, which it asks when their turn comes.
void for_each_flow(const Trace& trace, OpRef ref,
                   const std::function<void(std::span<const Flow>)>& visit,
                   const std::function<bool(std::int64_t repeat)>& is_done = {});

}  // namespace vusim
