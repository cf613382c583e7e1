// What bounds a run, in one sentence: the mechanism that decides most of its cycles.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <optional>
#include "sim/run/result.h"

namespace vusim {

// A closer look than `Limit` gives.
enum class Cause : std::uint8_t {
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
std::string_view name_of(Cause cause);

struct Verdict {
  std::optional<Limit> limit;  // none if the cause is `Nothing`
  Cause cause = Cause::Nothing;
  Pipe pipe = Pipe::V;
  // "Bound by latency: V works for 11 of 71 cycles and waits 45 for results, most at line 14."
  std::string sentence;
  SiteId site = SiteId::None;  // the line that it names
};

// Needs no timeline.
Verdict verdict_of(const Result& result);

}  // namespace vusim
