// Cast, for one lane.
#pragma once

#include "tools/cuda/kernels/arithmetic.cuh"

namespace vusim::reference::VUSIM_TARGET {

__device__ inline double whole_number(double value, Round mode) {
  switch (mode) {
    case Round::Floor:
      return floor(value);
    case Round::Ceil:
      return ceil(value);
    case Round::Away:
      return round(value);
    case Round::Trunc:
      return trunc(value);
    default:
      return rint(value);
  }
}

__device__ inline int64_t saturated_i64(double whole) {
  if (std::isnan(whole)) return 0;
  if (fabs(whole) >= 0x1p63) return whole > 0 ? INT64_MAX : INT64_MIN;
  return static_cast<int64_t>(whole);
}

__device__ inline Bits cast_to_float(const Instruction& in, Bits bits) {
  const Type from = in.src0.type;
  const Type to = in.dst.type;
  if (from == Type::I32 && to == Type::F16) {
    return float_from_double(to_double(bits, from) * to_double(in.scalar, Type::F16), to);
  }
  if (!is_float(from)) return float_from_integer(to_integer(bits, from), to, in.round);
  if (from != to) return float_from_double(to_double(bits, from), to, in.round);
  const double whole = whole_number(to_double(bits, from), in.round);
  return whole == 0 ? 0 : float_from_double(whole, to);
}

__device__ inline Bits cast(const Instruction& in, Bits bits) {
  const Type from = in.src0.type;
  const Type to = in.dst.type;
  if (is_float(to)) {
    const Bits result = cast_to_float(in, bits);
    return in.saturate && to != Type::F32 ? clamp_to_finite(result, to) : result;
  }
  const int64_t whole = is_float(from)
                            ? saturated_i64(whole_number(to_double(bits, from), in.round))
                            : to_integer(bits, from);
  return in.wrap ? static_cast<Bits>(whole) & all_ones(to) : saturated_integer(whole, to);
}

}  // namespace vusim::reference::VUSIM_TARGET
