// The values of a formula: matrices of doubles in a back end's memory, with NumPy's broadcasting.
#pragma once

#include <memory>
#include <optional>

#include "tools/cuda/backend.h"
#include "tools/cuda/serve/text.h"

namespace vusim::reference {

struct Shape {
  uint64_t rows = 1;
  uint64_t columns = 1;
  bool one_dimensional = true;

  uint64_t count() const { return rows * columns; }
};

struct Matrix {
  Shape shape;
  std::shared_ptr<const DeviceArray<double>> elements;
};

// These throw a Refusal for shapes that are empty, too large or do not fit together.
Matrix input_matrix(Backend& backend, const Shape& shape, Type type, const Bytes& bytes);
Matrix constant_matrix(Backend& backend, double value);
Matrix map_matrices(Backend& backend, Map map, Matrix left, Matrix right);
Matrix fold_matrix(Backend& backend, Fold fold, const Matrix& in, std::optional<uint64_t> axis);

}  // namespace vusim::reference
