#include "isa/asm/formula.h"

#include <algorithm>

namespace vusim {
namespace {

Shape shape_of_extents(Extents extents, int rank) {
  std::reverse(extents.begin(), extents.begin() + rank);
  return Shape::of(std::span(extents).first(rank));
}

}  // namespace

Extents extents_of(const Shape& shape) {
  Extents extents;
  extents.fill(1);
  extents[0] = shape.columns;
  extents[1] = shape.rows;
  for (int axis = 2, rank = shape.rank(); axis < rank; ++axis) {
    extents[axis] = shape.outer[rank - 1 - axis];
    extents[1] /= extents[axis];
  }
  return extents;
}

bool broadcasts_to(const Shape& from, const Shape& to) {
  return std::ranges::equal(extents_of(from), extents_of(to),
                            [](std::int64_t a, std::int64_t b) { return a == 1 || a == b; });
}

Shape broadcast(const Shape& a, const Shape& b) {
  Extents extents = extents_of(a);
  std::ranges::transform(extents, extents_of(b), extents.begin(), std::ranges::max);
  return shape_of_extents(extents, std::max(a.rank(), b.rank()));
}

Shape reduced(const Shape& operand, Axes axes) {
  Extents extents = extents_of(operand);
  for (int axis = 0; axis < kMaxRank; ++axis) {
    if (axes.has_from_last(axis)) extents[axis] = 1;
  }
  return shape_of_extents(extents, operand.rank());
}

}  // namespace vusim
