// The factor by which each operation multiplies the weight of a route (see reach.h).
#pragma once

#include "isa/numbers/scalar.h"
#include "isa/table/op.h"
#include "sim/provenance/intent.h"
#include "sim/provenance/reach.h"

namespace vusim::provenance {

// Adding, or taking a maximum or a minimum, leaves a weight alone only if the formula reduces that
// way: the depth of a reduction's tree must not matter, but a Max in the middle of a sum must.
class Factors {
 public:
  explicit Factors(const Intent& intent);

  // For the operand in `role`; `Role::Dst` is the old value of a destination that is also read.
  [[nodiscard]] Weight of(const Op& op, Role role) const;
  // For an operand of a Scalar instruction's operator, counted from 0.
  [[nodiscard]] Weight of(Operator op, int position) const;
  // The Reach of a value that goes on in a kernel's own C++, where no route follows it. `read`
  // tells one such value from another.
  [[nodiscard]] Reach of_value_in_cpp(std::uint64_t read) const;

 private:
  Weight add_;
  Weight max_;
  Weight min_;
  bool only_picks_;
};

}  // namespace vusim::provenance
