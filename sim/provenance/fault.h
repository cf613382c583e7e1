// Puts into words what happens to the input elements that a program treats wrongly.
#pragma once

#include <optional>
#include <string>

#include "isa/diagnostics/diagnostic.h"
#include "sim/provenance/census.h"
#include "sim/provenance/witness.h"

namespace vusim::provenance {

struct Fault {
  Cohort cohort;
  std::optional<Testimony>
      testimony;  // of its first element; without one, the routes are the proof
  std::optional<Weight> usual_weight;  // of the input's elements that are not at fault
};

// k, if the weight is a small multiple k > 1 of the usual one.
std::optional<int> multiple_of(Weight weight, Weight usual);

Diagnostic describe_fault(const Fault& fault, const Intent& intent, const Trace& trace);
// "z[1] is 2, but sum(x) is 1"
std::string describe_disagreement(const Agreement& agreement, const Intent& intent,
                                  const Trace& trace);

}  // namespace vusim::provenance
