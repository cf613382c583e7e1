// How far a modelled cycle count can be off, and when two are too close to rank.
// docs/accuracy.md justifies the figures.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "isa/numbers/units.h"
#include "sim/chip/chip.h"

namespace vusim {

// The mean error of the vector pipe's latencies and issue on timings that the model had not seen.
inline constexpr double kBlindTestError = 0.17;
// A smaller gap is not ranked, whatever two runs share.
inline constexpr double kLeastGap = 0.02;

// What can limit a run.
enum class Limit : std::uint8_t { Vector, Memory, Scalar, Latency };

std::string_view name_of(Limit limit);

// The piece of hardware that a parameter describes.
struct Mechanism {
  std::string_view keys;  // what its parameters' keys begin with
  Limit limit;
  double error;            // as a fraction of the cycles that it decides
  std::string_view title;  // follows "Bound by"
};

const Mechanism& mechanism_of(const ChipParameter& parameter);

// The cycles of a run that one parameter decides, and by what fractions they may be off.
struct Doubt {
  std::size_t parameter = 0;
  double cycles = 0;
  double down = 0;
  double up = 0;
};

struct Estimate {
  Cycles cycles;
  std::vector<Doubt> doubts;  // one for each parameter

  void add(const Chip& chip, std::size_t parameter, double decided_cycles);
  [[nodiscard]] Cycles low() const;
  [[nodiscard]] Cycles high() const;
};

// Whether wrong parameters could close the gap. What both owe to one parameter moves them alike.
// They must have been timed on the same chip.
bool too_close_to_call(const Estimate& a, const Estimate& b);

}  // namespace vusim
