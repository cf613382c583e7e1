// The scratch that the vendor's library asks for on an A2, in bytes. vusim's own sequences fit in
// the least, so a layout that works here has room on a device. The figures are those of
// asc-devkit's impl/adv_api/tiling.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "vusim_ascendc/abi.h"

namespace vusim::abi::scratch {

struct Range {
  std::int64_t least = 0;
  std::int64_t most = 0;  // with which the call takes all its data at once
};

inline constexpr std::int64_t kBlock = 32;
inline constexpr std::int64_t kRepeat = 256;
inline constexpr std::int64_t kFloat = 4;

constexpr std::int64_t round_up(std::int64_t value, std::int64_t unit = kBlock) {
  return (value + unit - 1) / unit * unit;
}

// `size` is that of an element, here and below.
constexpr Range of_maths(Function function, std::int64_t count, std::int64_t size,
                         bool reuse_source) {
  const bool floats = size == kFloat;
  const auto arrays = [&](std::int64_t number, std::int64_t width, std::int64_t shortest = kRepeat,
                          std::int64_t extra = 0) {
    return Range{number * shortest + extra, number * std::max(count * width, shortest) + extra};
  };
  const auto by_type = [&](int of_floats, int of_halves) {
    return arrays(floats ? of_floats : of_halves, size);
  };
  const auto power = [&](int of_floats) {
    return floats ? arrays(of_floats, size, kRepeat, kRepeat)
                  : arrays(14, size, kRepeat / 2, kRepeat);
  };
  using enum Function;
  // clang-format off
  switch (function) {
    case Log: case Log10: case Silu: case Swish: break;
    case Log2: return arrays(floats ? 0 : 1, kFloat);
    case Round: return by_type(0, 1);
    case Floor: return by_type(0, 2);
    case Ceil: case Trunc: return by_type(1, 2);
    case Frac: case Axpy: case GeGLU: return by_type(0, 4);
    case SwiGLU: return by_type(0, 6);
    case Xor: case Sigmoid: return by_type(1, 1);
    case Tanh: case Sinh: case Atanh: return by_type(1, 4);
    case Erf: return by_type(3, 8);
    case Sin: case Cos: return by_type(reuse_source ? 2 : 3, 8);
    case Tan: return by_type(4, 10);
    case Asin: case Acos: case Cosh: return by_type(2, 6);
    case Atan: return by_type(5, 12);
    case Acosh: return {by_type(1, 2).least, size * std::max(count * (floats ? 1 : 2), kRepeat)};
    case Sign: case Asinh: return by_type(3, 3);
    case ClampMin: case ClampMax: return arrays(1, 1, floats ? 64 : 128);
    case Exp: return arrays(floats ? (reuse_source ? 2 : 3) : 4, kFloat);
    case Gelu: case FasterGelu: return arrays(3, kFloat);
    case Power: return power(4);
    case PowerByScalar: case PowerOfScalar: return power(5);
  }
  // clang-format on
  return {};
}

// One result for each repeat of a row.
constexpr std::int64_t of_sum(std::int64_t length, std::int64_t size) {
  return round_up(round_up(length * size, kRepeat) / kRepeat * size);
}

constexpr std::int64_t of_reduction(Reduction kind, const MatrixCall& shape, std::int64_t size) {
  // The part onto which the rest is folded.
  const auto kept = [&](std::int64_t whole) {
    const auto below = static_cast<std::uint64_t>(shape.rows > 1 ? whole - 1 : whole);
    return static_cast<std::int64_t>(std::bit_floor(below));
  };
  const std::int64_t row = shape.columns * size;
  if (shape.reuse_source) return 0;
  if (!shape.along_rows) return kept(shape.rows) * round_up(row);
  if (kind == Reduction::Sum || kind == Reduction::Mean) {
    return row <= kRepeat ? 0 : shape.rows * kept(shape.columns) * size;
  }
  return row <= kBlock ? 0 : shape.rows * (row < kRepeat ? kBlock : kRepeat);
}

// Bytes go by way of halves.
constexpr Range of_broadcast(const MatrixCall& shape, std::int64_t size) {
  const std::int64_t given = shape.along_rows ? shape.rows : shape.columns;
  const std::int64_t halves =
      size == 1 ? round_up(2 * given) + round_up(2 * shape.rows * shape.columns) : 0;
  if (shape.rows == 1 && size != 1) return {};
  if (shape.rows == 1 || !shape.along_rows) return {halves + kBlock, halves + kBlock};
  const std::int64_t width = std::max<std::int64_t>(size, 2);
  const std::int64_t row = shape.columns * width;
  const std::int64_t padded = row % kBlock == 0 ? 0 : round_up(row);
  return {halves + kBlock / width * (kBlock + padded),
          halves + round_up(shape.rows, 8) * kBlock + shape.rows * padded};
}

constexpr Range of_softmax(std::int64_t rows, std::int64_t pitch, std::int64_t size) {
  const std::int64_t row = (kBlock / size + pitch) * kFloat + kRepeat;
  return {row, rows * row};
}

constexpr Range of_rms_norm(std::int64_t rows, std::int64_t pitch, std::int64_t size) {
  const std::int64_t row = (size == kFloat ? 1 : 2) * pitch * kFloat;
  return {row + kBlock, rows * row + round_up(rows, kBlock / size) * kFloat};
}

constexpr Range of_normalize(std::int64_t rows, std::int64_t pitch, std::int64_t weight_size) {
  const std::int64_t row = pitch * kFloat;
  return {std::max(round_up(rows * kFloat), (weight_size == kFloat ? 2 : 4) * row),
          2 * row * (1 + round_up(rows, 8))};
}

constexpr Range of_layer_norm(std::int64_t rows, std::int64_t pitch, std::int64_t size) {
  const Range rest = of_normalize(rows, pitch, size);
  const std::int64_t variances = round_up(rows * kFloat);
  return {rest.least + variances, rest.most + variances};
}

}  // namespace vusim::abi::scratch
