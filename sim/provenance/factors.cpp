#include "sim/provenance/factors.h"

#include <bit>
#include "isa/table/instruction_table.h"

namespace vusim::provenance {
namespace {

constexpr Weight factor_of_kind(Opcode opcode) { return scatter(static_cast<unsigned>(opcode)); }

Weight factor_of_multiplier(const Op& op) {
  if (op.scalar_register != kNoRegister) return factor_of_kind(Opcode::Mul);
  const double multiplier = decode(scalar_type(op), op.scalar);
  if (multiplier == 0 || multiplier == 1) return static_cast<Weight>(multiplier);
  return scatter(std::bit_cast<std::uint64_t>(multiplier));
}

bool adds_nothing(const Op& op) {
  return op.scalar_register == kNoRegister && decode(scalar_type(op), op.scalar) == 0;
}

}  // namespace

Factors::Factors(const Intent& intent)
    : add_(intent.adds() ? 1 : factor_of_kind(Opcode::Add)),
      max_(intent.seeks_max() ? 1 : factor_of_kind(Opcode::Max)),
      min_(intent.seeks_min() ? 1 : factor_of_kind(Opcode::Min)),
      only_picks_(intent.picks() && !intent.adds()) {}

Weight Factors::of(const Op& op, Role role) const {
  if (is_transfer(op.opcode)) {
    const std::array<Weight, 4> by_atomic_mode{1, add_, max_, min_};
    return by_atomic_mode[op.mode];
  }
  const Routes& routes = instruction(op.opcode).routes;
  // clang-format off
  switch (role == Role::Dst ? routes.dst : role == Role::Src1 ? routes.src1 : routes.src0) {
    case Route::Moves: return 1;
    case Route::Adds: return add_;
    case Route::Larger: return max_;
    case Route::Smaller: return min_;
    case Route::Multiplies: return factor_of_kind(Opcode::Mul);
    case Route::Scales: return factor_of_multiplier(op);
    case Route::Offsets: return adds_nothing(op) ? 1 : factor_of_kind(op.opcode);
    case Route::Other: break;
  }
  // clang-format on
  return factor_of_kind(op.opcode);
}

Weight Factors::of(Operator op, int position) const {
  if (op == Operator::Add || (op == Operator::Subtract && position == 0)) return add_;
  if (op == Operator::Max) return max_;
  if (op == Operator::Min) return min_;
  return scatter(kOpcodeCount + static_cast<unsigned>(op));
}

// Exact data shows a partial sum that the C++ drops, so all of those can share one cohort. Only a
// witness shows a dropped maximum, so each needs a cohort of its own.
Reach Factors::of_value_in_cpp(std::uint64_t read) const {
  constexpr std::uint64_t kUnknownRoute = std::uint64_t{1} << 63;
  return {scatter(kUnknownRoute + (only_picks_ ? read : 0)), 0};
}

}  // namespace vusim::provenance
