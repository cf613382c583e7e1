// The dimensions of a buffer or of a formula's term.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace vusim {

inline constexpr int kMaxRank = 8;

// Memory sees every shape as rows: `columns` is the last dimension, and `rows` the product of the
// others.
struct Shape {
  std::int64_t rows = 1;
  std::int64_t columns = 0;
  bool matrix = false;  // it has two dimensions or more
  // The dimensions ahead of the last two, outermost first; the unused ones are 0.
  std::array<std::int64_t, kMaxRank - 2> outer{};

  // Of one to kMaxRank dimensions, all but the last at least 1.
  static Shape of(std::span<const std::int64_t> dimensions);

  [[nodiscard]] std::int64_t elements() const { return rows * columns; }
  [[nodiscard]] int rank() const;
  [[nodiscard]] std::vector<std::int64_t> dimensions() const;
  // The indices of a row in all dimensions but the last. The first takes any excess.
  [[nodiscard]] std::vector<std::int64_t> indices_of_row(std::int64_t row) const;
  bool operator==(const Shape&) const = default;
};

// Dimensions of 1 say nothing about the order of the elements.
std::vector<std::int64_t> squeezed(std::vector<std::int64_t> dimensions);
// "[2, 3, 4]"
std::string bracketed(std::span<const std::int64_t> numbers);

}  // namespace vusim
