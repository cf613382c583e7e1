// The mask registers, and the set of lanes that they enable in one repeat.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace vusim {

inline constexpr std::uint64_t kAllBits = ~std::uint64_t{0};

constexpr std::uint64_t low_bits(std::int64_t count) {
  return count <= 0 ? 0 : count >= 64 ? kAllBits : (std::uint64_t{1} << count) - 1;
}

// The two registers. In counter mode `low` is an element count.
struct MaskBits {
  std::uint64_t high = kAllBits;
  std::uint64_t low = kAllBits;

  static constexpr MaskBits first(std::int64_t lanes) {
    return {low_bits(lanes - 64), low_bits(lanes)};
  }
  constexpr bool operator==(const MaskBits&) const = default;
};

enum class MaskMode : std::uint8_t { Normal, Counter };

// The active lanes of one repeat. Nearly always they are the first `span` lanes, which may be more
// than the registers have bits (the bytes of a burst); only scattered lanes need `bits`.
class Lanes {
 public:
  constexpr Lanes() = default;
  static constexpr Lanes first(std::int64_t count) {
    Lanes lanes;
    lanes.span_ = count;
    return lanes;
  }
  // The lanes below `limit` that `bits` enables.
  static constexpr Lanes from_bits(MaskBits bits, int limit) {
    Lanes lanes;
    lanes.bits_ = {bits.high & low_bits(limit - 64), bits.low & low_bits(limit)};
    lanes.span_ = lanes.bits_.high != 0 ? 128 - std::countl_zero(lanes.bits_.high)
                                        : 64 - std::countl_zero(lanes.bits_.low);
    lanes.scattered_ = lanes.bits_ != MaskBits::first(lanes.span_);
    return lanes;
  }

  // One more than the highest active lane.
  [[nodiscard]] constexpr std::int64_t span() const { return span_; }
  [[nodiscard]] constexpr bool continuous() const { return !scattered_; }
  [[nodiscard]] constexpr bool empty() const { return span_ == 0; }
  [[nodiscard]] constexpr std::int64_t count() const {
    return scattered_ ? std::popcount(bits_.high) + std::popcount(bits_.low) : span_;
  }
  [[nodiscard]] constexpr bool contains(std::int64_t lane) const {
    if (lane >= span_) return false;
    return !scattered_ || (((lane < 64 ? bits_.low : bits_.high) >> (lane % 64)) & 1) != 0;
  }

  // Lane k of the result is active if any of lanes [k * size, (k + 1) * size) is.
  [[nodiscard]] constexpr Lanes grouped(int size) const {
    if (!scattered_) return first((span_ + size - 1) / size);
    MaskBits groups{0, 0};
    for_each([&](std::int64_t lane) {
      const std::int64_t group = lane / size;
      (group < 64 ? groups.low : groups.high) |= std::uint64_t{1} << (group % 64);
    });
    return from_bits(groups, 128);
  }

  template <class Visit>
  constexpr void for_each(Visit&& visit) const {
    for (std::int64_t lane = 0; lane < span_; ++lane) {
      if (contains(lane)) visit(lane);
    }
  }

  // Calls `visit(begin, end)` for each longest stretch of active lanes.
  template <class Visit>
  constexpr void for_each_stretch(Visit&& visit) const {
    for (std::int64_t begin = 0; begin < span_; ++begin) {
      if (!contains(begin)) continue;
      std::int64_t end = scattered_ ? begin + 1 : span_;
      while (contains(end)) ++end;
      visit(begin, end);
      begin = end;
    }
  }

 private:
  MaskBits bits_{0, 0};
  std::int64_t span_ = 0;
  bool scattered_ = false;
};

}  // namespace vusim
