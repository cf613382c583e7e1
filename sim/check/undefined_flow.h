// How undefined data moves through one vector instruction or transfer.
#pragma once

#include <array>
#include <cstdint>

#include "sim/check/range_map.h"
#include "sim/check/step.h"

namespace vusim::checking {

// Where undefined data was first read. Later reads have higher values, from `FirstRead` on.
enum class Origin : std::uint32_t { Defined, Unread, FirstRead };

// The earlier of two origins, either of which may be `Defined`.
constexpr Origin earliest(Origin a, Origin b) {
  return a == Origin::Defined || (b != Origin::Defined && b < a) ? b : a;
}

// The state of an undefined byte. Bits count singly because Compare packs eight lanes into a byte.
struct Undefined {
  static constexpr std::uint8_t kWholeByte = 0xFF;

  Origin origin = Origin::Defined;
  std::uint8_t bits = kWholeByte;

  bool operator==(const Undefined&) const = default;
};

// Holds the undefined bytes only.
using UndefinedBytes = RangeMap<Undefined>;

struct UndefinedState {
  UndefinedBytes& ub;
  UndefinedBytes& gm;

  UndefinedBytes& operator[](Space space) const { return space == Space::Ub ? ub : gm; }
};

// What is undefined among an operation's inputs.
struct UndefinedInputs {
  bool in_memory = false;
  // By role: the origin that `Unread` bytes take on, as this operation is the first to read them.
  std::array<Origin, kRoles.size()> first_read{};
  Origin scalar = Origin::Defined;

  [[nodiscard]] Origin after_read(Role role, Origin origin) const {
    return origin == Origin::Unread ? first_read[static_cast<std::size_t>(role)] : origin;
  }
};

// Updates the destination. Gives the earliest origin among the results, which is what a register
// that the instruction writes gets.
Origin propagate(const Trace& trace, const Step& step, const UndefinedInputs& inputs,
                 const UndefinedState& state);

}  // namespace vusim::checking
