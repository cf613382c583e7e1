// One operation as a kernel sees it. The step handles addresses, masks and rounding modes, so that
// a kernel states only its arithmetic.
#pragma once

#include <array>
#include <cstring>
#include <optional>

#include <string>
#include <vector>
#include "isa/machine/core_memory.h"
#include "isa/machine/kernels/float_units.h"
#include "isa/table/footprint.h"

namespace vusim {

// One repeat of one operand, with its blocks side by side. Twice a repeat's size, for Gather's
// offsets and Transpose's tile.
struct alignas(32) LaneBytes {
  std::array<std::byte, 2 * kRepeatBytes.count()> bytes;

  [[nodiscard]] ElementBits get(int lane_bits, std::int64_t lane) const;
  void set(int lane_bits, std::int64_t lane, ElementBits value);
};

using LaneFloats = std::array<float, kMaxLanes>;

// The first result that left the range of its type.
struct Overflow {
  std::int64_t repeat = 0;
  std::int64_t first_lane = 0;
  std::int64_t last_lane = 0;  // beyond `first_lane` for a node of a sum's tree
  bool in_accumulator = false;
};

// An address that data gave, and that the operation may not use.
struct StrayAddress {
  Code code;
  std::string message;
  std::string fix;
};

// What an operation works on.
struct Workplace {
  const Trace& trace;
  CoreMemory& core;
  GlobalMemory& gm;
};

class Step {
 public:
  Step(const Op& operation, ElementBits scalar_bits, const Workplace& place,
       const FloatUnits& float_ops);

  [[nodiscard]] const Footprint& operator[](Role role) const {
    return footprints_[static_cast<std::size_t>(role)];
  }

  // Inactive lanes are left with arbitrary contents.
  void load(Role role, std::int64_t repeat, std::byte* lanes) const;
  void load(Role role, std::int64_t repeat, LaneBytes& lanes) const {
    load(role, repeat, lanes.bytes.data());
  }
  // For f16 and f32 operands.
  void load_floats(Role role, std::int64_t repeat, float* lanes) const;
  void load(Role role, std::int64_t repeat, LaneFloats& lanes) const {
    load_floats(role, repeat, lanes.data());
  }

  // Writes the destination's active lanes.
  void store(std::int64_t repeat, const std::byte* lanes);
  void store(std::int64_t repeat, const LaneBytes& lanes) { store(repeat, lanes.bytes.data()); }

  // For a destination whose length data decides. False, with `stray`, if it has no room.
  bool store_at(Bytes address, std::span<const std::byte> bytes);

  // What the hardware writes for a float result: NaN has one pattern, and saturation clamps.
  [[nodiscard]] ElementBits settle(DataType type, ElementBits bits) const;
  void note(Overflow found) {
    if (!overflow) overflow = found;
  }

  // The bytes that an operand may touch, and what messages call them.
  [[nodiscard]] ByteRange room_of(Role role) const;
  [[nodiscard]] std::string room_name(Role role) const;

  const Op& op;
  const ElementBits scalar;
  const Trace& trace;
  CoreMemory& core;
  GlobalMemory& gm;
  const FloatUnits& units;
  std::optional<Overflow> overflow;
  std::optional<StrayAddress> stray;
  std::vector<std::uint32_t> choices;  // for `Trace::lane_choices`

 private:
  Footprints footprints_;
};

}  // namespace vusim
