// How a vector instruction is cut into beats. A beat reads its sources together and writes once.
#pragma once

#include <cstdint>

#include "isa/table/footprint.h"
#include "sim/chip/figures.h"

namespace vusim {

struct Pace {
  Repeats repeats;
  std::int64_t beat_lanes = 0;  // 0 if a beat is a whole repeat
  Cycles body_beat;             // the least that a beat lasts
  Cycles tail_beat;             // the same in the last repeat

  // The beats of a repeat that have an active lane.
  [[nodiscard]] Lanes beats(std::int64_t repeat) const {
    if (beat_lanes == 0) return Lanes::first(1);
    return repeats.lanes(repeat).grouped(static_cast<int>(beat_lanes));
  }
  [[nodiscard]] Cycles beat(std::int64_t repeat) const {
    return repeat + 1 == repeats.count ? tail_beat : body_beat;
  }
  // All the beats, with no bank conflict.
  [[nodiscard]] Cycles peak() const {
    if (repeats.count == 0) return Cycles{0};
    const std::int64_t last = repeats.count - 1;
    return body_beat * beats(0).count() * last + tail_beat * beats(last).count();
  }
};

Pace pace_of(const Op& op, const ChipFigures& figures, ParameterSet& used);

// These two are for what runs on V.
inline const Figure<double>& rate_of(Opcode opcode, const ChipFigures& figures) {
  return figures.rate.of[static_cast<std::size_t>(opcode)];
}
inline const Figure<Cycles>& latency_of(const Op& op, const ChipFigures& figures) {
  const ChipFigures::Latency& latency = figures.latency[static_cast<std::size_t>(op.opcode)];
  return op[Role::Src0].type == DataType::F16 ? latency.f16 : latency.other;
}

}  // namespace vusim
