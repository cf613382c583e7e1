// What one lane computes. Float arithmetic is done in double and rounded once to the element type,
// which for + - * / and sqrt is the correctly rounded result, as a double has over twice the bits.
#pragma once

#include "tools/cuda/kernels/target.cuh"
#include "tools/cuda/model/instruction.h"

namespace vusim::reference::VUSIM_TARGET {

// The saturating mode: infinities become the largest finite number, and NaN becomes 0.
__device__ inline Bits clamp_to_finite(Bits bits, Type type) {
  if (is_nan(bits, type)) return 0;
  return magnitude(bits, type) == infinity(type) ? bits - 1 : bits;
}

// The last step of all float arithmetic. Only half obeys the saturation flag.
__device__ inline Bits float_result(double value, Type type, bool saturate) {
  if (type == Type::F32) {
    return std::isnan(value) ? quiet_nan(type) : same_bits<uint32_t>(static_cast<float>(value));
  }
  const Bits bits = float_from_double(value, type);
  return saturate && type == Type::F16 ? clamp_to_finite(bits, type) : bits;
}

// Whether Max or Min drops `held` for `rival`: the first NaN stays, and −0 is below +0.
__device__ inline bool displaces(Operation operation, double rival, double held) {
  if (std::isnan(held) || std::isnan(rival)) return !std::isnan(held);
  const double high = operation == Operation::Max ? rival : held;
  const double low = operation == Operation::Max ? held : rival;
  return high > low || (high == low && std::signbit(low) && !std::signbit(high));
}

// a × b + c with one rounding. For half, the double is either exact or far from any tie, and the
// saturating mode clamps the product by itself first.
__device__ inline double fused(const Instruction& in, double a, double b, double c) {
  constexpr double kLargestHalf = 65504;
  if (in.dst.type == Type::F32) {
    return fmaf(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c));
  }
  const double product = a * b;
  if (!in.saturate) return product + c;
  return (std::isnan(product) ? 0 : fmin(fmax(product, -kLargestHalf), kLargestHalf)) + c;
}

// NaN stays, and −0 becomes +0.
__device__ inline double float_relu(double value) { return value <= 0 ? 0 : value; }

__device__ inline double float_operation(const Instruction& in, double a, double b, double old) {
  switch (in.operation) {
    case Operation::Add:
      return a + b;
    case Operation::Sub:
      return a - b;
    case Operation::Mul:
      return a * b;
    case Operation::Div:
      return a / b;
    case Operation::Max:
    case Operation::Min:
      return displaces(in.operation, b, a) ? b : a;
    case Operation::AddRelu:
      return float_relu(a + b);
    case Operation::SubRelu:
      return float_relu(a - b);
    case Operation::MulAddDst:
      return fused(in, a, b, old);
    case Operation::FusedMulAdd:
      return fused(in, a, old, b);
    case Operation::Abs:
      return fabs(a);
    case Operation::Exp:
      return exp(a);
    case Operation::Ln:
      return log(a);
    case Operation::Sqrt:
      return sqrt(a);
    case Operation::Rsqrt:
      return 1 / sqrt(a);
    case Operation::Reciprocal:
      return 1 / a;
    case Operation::Relu:
      return float_relu(a);
    case Operation::LeakyRelu:
      return std::signbit(a) ? a * b : a;
    default:
      return a;
  }
}

// A signed element keeps its sign bit.
__device__ inline Bits shift_left(Bits bits, Bits count, Type type) {
  if (is_unsigned(type)) return bits << count;
  return (bits & sign_bit(type)) | magnitude(bits << count, type);
}

__device__ inline int64_t shift_right(int64_t value, Bits count, bool round) {
  const int64_t last_out = round && count != 0 ? (value >> (count - 1)) & 1 : 0;
  return (value >> count) + last_out;
}

__device__ inline Bits saturated_integer(int64_t value, Type type) {
  const auto highest = static_cast<int64_t>(all_ones(type) >> (is_unsigned(type) ? 0 : 1));
  const int64_t lowest = is_unsigned(type) ? 0 : -highest - 1;
  const int64_t clamped = value > highest ? highest : (value < lowest ? lowest : value);
  return static_cast<Bits>(clamped) & all_ones(type);
}

__device__ inline Bits integer_result(const Instruction& in, int64_t exact) {
  return in.saturate ? saturated_integer(exact, in.dst.type) : static_cast<Bits>(exact);
}

// Looks at the type's own sign bit, so a sum wraps first.
__device__ inline Bits integer_relu(Bits bits, Type type) {
  return (bits & sign_bit(type)) != 0 ? 0 : bits;
}

// The caller keeps the low bits, so that results wrap.
__device__ inline Bits integer_operation(const Instruction& in, Bits a, Bits b) {
  const Type type = in.dst.type;
  const int64_t x = to_integer(a, type);
  const int64_t y = to_integer(b, type);
  switch (in.operation) {
    case Operation::Add:
      return integer_result(in, x + y);
    case Operation::Sub:
      return integer_result(in, x - y);
    case Operation::Mul:
      return integer_result(in, x * y);
    case Operation::Max:
      return y > x ? b : a;
    case Operation::Min:
      return y < x ? b : a;
    case Operation::Relu:
      return integer_relu(a, type);
    case Operation::AddRelu:
      return integer_relu(integer_result(in, x + y), type);
    case Operation::SubRelu:
      return integer_relu(integer_result(in, x - y), type);
    case Operation::And:
      return a & b;
    case Operation::Or:
      return a | b;
    case Operation::Not:
      return ~a;
    case Operation::ShiftLeft:
      return shift_left(a, b, type);
    case Operation::ShiftRight:
      return shift_right(x, b, in.round_shift && !is_unsigned(type));
    default:
      return a;
  }
}

// `a` and `b` have the source's type; `old`, the destination's former value, has the result's.
__device__ inline Bits calculate(const Instruction& in, Bits a, Bits b, Bits old = 0) {
  const Type source = in.src0.type;
  const Type result = in.dst.type;
  if (!is_float(result)) return integer_operation(in, a, b) & all_ones(result);
  const double value =
      float_operation(in, to_double(a, source), to_double(b, source), to_double(old, result));
  return float_result(value, result, in.saturate);
}

// Nothing holds of a NaN: unlike in IEEE 754, not even Ne.
__device__ inline bool holds(Comparison comparison, double a, double b) {
  switch (comparison) {
    case Comparison::Lt:
      return a < b;
    case Comparison::Le:
      return a <= b;
    case Comparison::Gt:
      return a > b;
    case Comparison::Ge:
      return a >= b;
    case Comparison::Eq:
      return a == b;
    default:
      return a < b || a > b;
  }
}

}  // namespace vusim::reference::VUSIM_TARGET
