// What bounds a run, in one sentence: the largest share of the time of the pipe that is busy
// longest.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/run/result.h"

namespace vusim {

enum class Bound : std::uint8_t {
  Nothing,  // the program did not run, or took no time
  Throughput,
  Latency,
  BankConflicts,
  Masks,
  Memory,
  Issue,
  HandOffs,  // pipes wait for each other
  Cores,     // cores wait for each other, or have uneven work
};

// As the JSON has it: `bank-conflicts`.
std::string_view name_of(Bound bound);

struct Verdict {
  Bound bound = Bound::Nothing;
  Pipe pipe = Pipe::V;
  // "Bound by latency: V works for 11 of 71 cycles and waits 45 for results, most at line 14."
  std::string sentence;
};

// Needs no timeline.
Verdict verdict_of(const Result& result);

}  // namespace vusim
