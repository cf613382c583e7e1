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

// The eight sums of neighbours among sixteen lanes.
VUSIM_WIDE __m256 add_neighbours(__m256 low, __m256 high) {
  const __m256 sums = _mm256_add_ps(_mm256_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0)),
                                    _mm256_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1)));
  // The shuffles work within 128-bit halves, which leaves the middle quarters swapped.
  return _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(sums), _MM_SHUFFLE(3, 1, 2, 0)));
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

VUSIM_WIDE void add_f16_pairs_f16c(const std::byte* lanes, std::byte* sums, int count) {
  for (int i = 0; i < count; i += kUnitWidth) {
    const std::byte* in = lanes + 2 * i * sizeof(HalfBits);
    store_halves(sums + i * sizeof(HalfBits),
                 add_neighbours(load_halves(in), load_halves(in + kUnitWidth * sizeof(HalfBits))));
  }
}

VUSIM_WIDE void add_f32_pairs_avx2(const std::byte* lanes, std::byte* sums, int count) {
  const auto* in = reinterpret_cast<const float*>(lanes);
  auto* out = reinterpret_cast<float*>(sums);
  for (int i = 0; i < count; i += kUnitWidth, in += 2 * kUnitWidth) {
    _mm256_storeu_ps(out + i,
                     add_neighbours(_mm256_loadu_ps(in), _mm256_loadu_ps(in + kUnitWidth)));
  }
}

VUSIM_WIDE bool all_finite_avx2(DataType type, const std::byte* lanes, std::int64_t count) {
  return lanes_are_finite(type, lanes, count);
}

constexpr FloatUnits kF16cUnits{
    true, widen_f16c, narrow_f16c, add_f16_pairs_f16c, add_f32_pairs_avx2, all_finite_avx2};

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
