// A transfer as global memory sees it, and what it costs a copy engine.
#pragma once

#include <cstdint>

#include "isa/table/op.h"
#include "isa/trace/data_cache.h"
#include "sim/chip/figures.h"

namespace vusim {

inline constexpr Bytes kKibibyte{1024};
inline constexpr Bytes kSectorBytes{128};  // the smallest request, and the L2 cache's unit
inline constexpr Bytes kLineBytes{512};    // the largest request

struct Bursts {
  Bytes address;
  Bytes length;
  Bytes stride;  // from one start to the next
  std::int64_t count = 1;

  [[nodiscard]] ByteRange operator[](std::int64_t index) const {
    return {address + stride * index, address + stride * index + length};
  }
  [[nodiscard]] ByteRange extent() const { return {address, (*this)[count - 1].end}; }
  [[nodiscard]] Bytes bytes() const { return length * count; }
};

// For a transfer to or from global memory.
Bursts gm_bursts(const Op& op);
// What the data cache fetches for a GetValue or SetValue there.
Bursts data_cache_line(const Op& op);

// What crosses the buses: whole sectors, or for a burst that starts off a sector's boundary every
// line that it touches.
Bytes carried_bytes(const Bursts& bursts);
// The same if every burst started on a boundary.
inline Bytes aligned_bytes(const Bursts& bursts) {
  return align_up(bursts.length, kSectorBytes) * bursts.count;
}

// Bursts of one transfer that share a line find it in the L2 cache after the first.
inline Bytes most_missed(const Bursts& bursts) {
  const ByteRange extent = bursts.extent();
  return align_up(extent.size() + extent.begin % kLineBytes, kLineBytes);
}

struct EngineLoad {
  bool reads = true;
  std::int64_t bursts = 1;
  Bytes carried;
  Bytes missed;  // the part of a read that comes from HBM
};

// How long the bytes alone hold the engine.
Charge streaming_time(const EngineLoad& load, const ChipFigures& figures, ParameterSet& used);
// The longest of that, the bursts' time and the least time of an instruction.
Charge engine_time(const EngineLoad& load, const ChipFigures& figures, ParameterSet& used);

}  // namespace vusim
