#include "isa/trace/shape.h"

#include <fmt/format.h>

#include <algorithm>

namespace vusim {

Shape Shape::of(std::span<const std::int64_t> dimensions) {
  Shape shape{.columns = dimensions.back(), .matrix = dimensions.size() > 1};
  for (std::size_t axis = 0; axis + 1 < dimensions.size(); ++axis) {
    shape.rows *= dimensions[axis];
    if (axis + 2 < dimensions.size()) shape.outer[axis] = dimensions[axis];
  }
  return shape;
}

int Shape::rank() const {
  if (!matrix && rows == 1) return 1;
  return 2 + static_cast<int>(std::ranges::find(outer, 0) - outer.begin());
}

std::vector<std::int64_t> Shape::dimensions() const {
  if (rank() == 1) return {columns};
  std::vector<std::int64_t> all(outer.begin(), std::ranges::find(outer, 0));
  std::int64_t inner_rows = rows;
  for (const std::int64_t extent : all) inner_rows /= extent;
  all.insert(all.end(), {inner_rows, columns});
  return all;
}

std::vector<std::int64_t> Shape::indices_of_row(std::int64_t row) const {
  std::vector<std::int64_t> indices = dimensions();
  indices.pop_back();
  if (indices.empty()) return indices;
  for (std::size_t axis = indices.size() - 1; axis > 0; --axis) {
    const std::int64_t extent = indices[axis];
    indices[axis] = row % extent;
    row /= extent;
  }
  indices.front() = row;
  return indices;
}

std::vector<std::int64_t> squeezed(std::vector<std::int64_t> dimensions) {
  std::erase(dimensions, 1);
  return dimensions;
}

std::string bracketed(std::span<const std::int64_t> numbers) {
  return fmt::format("[{}]", fmt::join(numbers, ", "));
}

}  // namespace vusim
