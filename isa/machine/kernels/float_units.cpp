#include "isa/machine/kernels/float_units.h"

#include <array>
#include <cstring>

#include "isa/machine/kernels/finite_lanes.h"

namespace vusim {
namespace {

void widen_portably(const std::byte* halves, float* floats, int count) {
  for (int i = 0; i < count; ++i) {
    HalfBits half = 0;
    std::memcpy(&half, halves + i * sizeof half, sizeof half);
    floats[i] = half_to_float(half);
  }
}

void narrow_portably(const float* floats, std::byte* halves, int count) {
  for (int i = 0; i < count; ++i) {
    const HalfBits half = float_to_half(floats[i]);
    std::memcpy(halves + i * sizeof half, &half, sizeof half);
  }
}

float add_lanes(float a, float b) { return a + b; }

// A float has more than twice a half's digits, so rounding twice is as good as rounding once.
HalfBits add_lanes(HalfBits a, HalfBits b) {
  return float_to_half(half_to_float(a) + half_to_float(b));
}

template <class Lane>
void add_pairs_portably(const std::byte* lanes, std::byte* sums, int count) {
  for (int first = 0; first < count; first += kUnitWidth) {
    std::array<Lane, 2 * kUnitWidth> in;
    std::array<Lane, kUnitWidth> out;
    std::memcpy(in.data(), lanes + 2 * first * sizeof(Lane), sizeof in);
    for (int i = 0; i < kUnitWidth; ++i) out[i] = add_lanes(in[2 * i], in[2 * i + 1]);
    std::memcpy(sums + first * sizeof(Lane), out.data(), sizeof out);
  }
}

void add_trees_portably(DataType type, const std::byte* lanes, std::byte* sums, int count,
                        int levels) {
  const auto add_pairs =
      type == DataType::F16 ? add_pairs_portably<HalfBits> : add_pairs_portably<float>;
  for (; levels > 0; --levels, lanes = sums) add_pairs(lanes, sums, count /= 2);
}

constexpr FloatUnits kPortableUnits{false, widen_portably, narrow_portably, add_trees_portably,
                                    lanes_are_finite};

}  // namespace

const FloatUnits& float_units(Arithmetic arithmetic) {
  static const FloatUnits* const kFast = f16c_units();
  return arithmetic == Arithmetic::Fastest && kFast != nullptr ? *kFast : kPortableUnits;
}

}  // namespace vusim
