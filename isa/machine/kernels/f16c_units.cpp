// Only functions that are marked VUSIM_WIDE are compiled for AVX2 and F16C, so the program runs on
// any x86-64.
#include "isa/machine/kernels/float_units.h"

#if defined(__x86_64__)

#include <cpuid.h>
#include <immintrin.h>

#include "isa/machine/kernels/finite_lanes.h"

namespace vusim {
namespace {

constexpr int kNearestEven = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;

VUSIM_WIDE __m256 load_halves(const std::byte* halves) {
  return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(halves)));
}

VUSIM_WIDE void store_halves(std::byte* halves, __m256 floats) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(halves), _mm256_cvtps_ph(floats, kNearestEven));
}

VUSIM_WIDE void widen_f16c(const std::byte* halves, float* floats, int count) {
  for (int i = 0; i < count; i += kUnitWidth) {
    _mm256_storeu_ps(floats + i, load_halves(halves + i * sizeof(HalfBits)));
  }
}

VUSIM_WIDE void narrow_f16c(const float* floats, std::byte* halves, int count) {
  for (int i = 0; i < count; i += kUnitWidth) {
    store_halves(halves + i * sizeof(HalfBits), _mm256_loadu_ps(floats + i));
  }
}

// Groups of eight lanes, as floats.
struct HalfGroups {
  static constexpr std::size_t kBytes = kUnitWidth * sizeof(HalfBits);
  VUSIM_WIDE static __m256 load(const std::byte* group) { return load_halves(group); }
  VUSIM_WIDE static void store(std::byte* group, __m256 floats) { store_halves(group, floats); }
  VUSIM_WIDE static __m256 round(__m256 floats) {
    return _mm256_cvtph_ps(_mm256_cvtps_ph(floats, kNearestEven));
  }
};

struct FloatGroups {
  static constexpr std::size_t kBytes = kUnitWidth * sizeof(float);
  VUSIM_WIDE static __m256 load(const std::byte* group) {
    return _mm256_loadu_ps(reinterpret_cast<const float*>(group));
  }
  VUSIM_WIDE static void store(std::byte* group, __m256 floats) {
    _mm256_storeu_ps(reinterpret_cast<float*>(group), floats);
  }
  VUSIM_WIDE static __m256 round(__m256 floats) { return floats; }
};

// Each 128-bit half has two sums of neighbours from that half of `a`, and then two from that of
// `b`.
VUSIM_WIDE __m256 add_neighbours(__m256 a, __m256 b) {
  return _mm256_add_ps(_mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0)),
                       _mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1)));
}

template <class Groups>
VUSIM_WIDE __m256 add_pairs_of_two_groups(const std::byte* in) {
  return add_neighbours(Groups::load(in), Groups::load(in + Groups::kBytes));
}

// The sums of the first four lanes of each group, and then those of the last four.
template <class Groups>
VUSIM_WIDE inline __m256 add_fours_of_four_groups(const std::byte* in) {
  return Groups::round(
      add_neighbours(Groups::round(add_pairs_of_two_groups<Groups>(in)),
                     Groups::round(add_pairs_of_two_groups<Groups>(in + 2 * Groups::kBytes))));
}

template <class Groups>
VUSIM_WIDE void add_one_level(const std::byte* in, std::byte* out, int count) {
  for (; count > 0; count -= 2 * kUnitWidth, in += 2 * Groups::kBytes, out += Groups::kBytes) {
    const __m256d sums = _mm256_castps_pd(add_pairs_of_two_groups<Groups>(in));
    Groups::store(out, _mm256_castpd_ps(_mm256_permute4x64_pd(sums, _MM_SHUFFLE(3, 1, 2, 0))));
  }
}

// The levels between stay in registers, where their order does not have to be mended.
template <class Groups>
VUSIM_WIDE void add_three_levels(const std::byte* in, std::byte* out, int count) {
  for (; count > 0; count -= 8 * kUnitWidth, in += 8 * Groups::kBytes, out += Groups::kBytes) {
    const __m256 early = add_fours_of_four_groups<Groups>(in);
    const __m256 late = add_fours_of_four_groups<Groups>(in + 4 * Groups::kBytes);
    Groups::store(out, _mm256_add_ps(_mm256_permute2f128_ps(early, late, 0x20),
                                     _mm256_permute2f128_ps(early, late, 0x31)));
  }
}

template <class Groups>
VUSIM_WIDE void add_levels(const std::byte* lanes, std::byte* sums, int count, int levels) {
  for (; levels >= 3; levels -= 3, count /= 8, lanes = sums) {
    add_three_levels<Groups>(lanes, sums, count);
  }
  for (; levels > 0; --levels, count /= 2, lanes = sums) add_one_level<Groups>(lanes, sums, count);
}

void add_trees_avx2(DataType type, const std::byte* lanes, std::byte* sums, int count, int levels) {
  const auto add = type == DataType::F16 ? add_levels<HalfGroups> : add_levels<FloatGroups>;
  add(lanes, sums, count, levels);
}

VUSIM_WIDE bool all_finite_avx2(DataType type, const std::byte* lanes, std::int64_t count) {
  return lanes_are_finite(type, lanes, count);
}

constexpr FloatUnits kF16cUnits{true, widen_f16c, narrow_f16c, add_trees_avx2, all_finite_avx2};

bool has_f16c() {
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  return __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_F16C) != 0;
}

}  // namespace

const FloatUnits* f16c_units() {
  return __builtin_cpu_supports("avx2") && has_f16c() ? &kF16cUnits : nullptr;
}

}  // namespace vusim

#else

const vusim::FloatUnits* vusim::f16c_units() { return nullptr; }

#endif
