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
  // An input as large as the formula's terms is free, so `make` can silence any of them.
  [[nodiscard]] bool thins_every_term() const;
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

}  // namespace vusim::provenance
