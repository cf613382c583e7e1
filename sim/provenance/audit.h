// Holds a program to one `.expect` in ways that rounding cannot blur. docs/check.md has the method.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "sim/provenance/subject.h"

namespace vusim::provenance {

struct Audit {
  Diagnostics faults;
  bool names_inputs = false;
  std::optional<Agreement> disagreement;  // on the data that showed the first fault
  std::vector<std::string> gaps;          // what could not be established exactly
};

Audit audit(const Subject& subject, const Expectation& expectation);

// Without any run: the formula is a bare sum, maximum or minimum, and the program's routes alone
// show that each input reaches its own output as it should.
bool routes_are_right(const Trace& trace, const Expectation& expectation);

}  // namespace vusim::provenance
