// Small whole numbers on which a formula's every partial result is exact, in any order and in the
// narrowest type that the program computes in. A right program then has no error at all.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "sim/provenance/intent.h"
#include "sim/provenance/subject.h"

namespace vusim::provenance {

class ExactData {
 public:
  // Nothing if the formula rounds on any data, or given data rules it out: inputs that are not
  // free keep their values, which must be whole numbers too.
  static std::optional<ExactData> plan(const Subject& subject, const Intent& intent);

  // Where too many terms would leave the type's whole numbers, most elements are 0. This many
  // rounds then give each its turn.
  [[nodiscard]] std::int64_t rounds() const { return stride_; }
  // The formula divides, so its own rounding bound still applies.
  [[nodiscard]] bool divides() const;
  // The elements of the largest inputs, of which only those in [begin, end) get a turn.
  [[nodiscard]] std::int64_t elements() const { return shape_.elements(); }
  [[nodiscard]] InitialData make(std::int64_t round, std::int64_t begin, std::int64_t end) const;

 private:
  ExactData(const Subject& subject, const Intent& intent);

  [[nodiscard]] double largest_partial_result() const;
  [[nodiscard]] std::vector<ElementBits> palette(BufferId input) const;

  const Subject* subject_;
  const Intent* intent_;
  Shape shape_{1, 1};
  int amplitude_ = 1;
  std::int64_t stride_ = 1;
  std::map<BufferId, double> given_sizes_;  // the largest magnitude in each input that is not free
};

// Ordinary data, but all below 0 for a maximum or above it for a minimum, where a declared range
// permits: on other data, a 0 that should not be there never wins. Nothing if that does not apply.
std::optional<InitialData> one_sided_data(const Subject& subject, const Intent& intent);

}  // namespace vusim::provenance
