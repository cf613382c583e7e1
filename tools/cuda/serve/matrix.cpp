#include "tools/cuda/serve/matrix.h"

#include <algorithm>

namespace vusim::reference {
namespace {

constexpr uint64_t kMaxMatrixElements = uint64_t{1} << 28;

std::string shape_text(const Shape& shape) {
  return std::to_string(shape.rows) + "x" + std::to_string(shape.columns);
}

Matrix new_matrix(Backend& backend, const Shape& shape) {
  if (shape.count() == 0 || shape.count() > kMaxMatrixElements) {
    decline("a value of " + shape_text(shape) + " does not hold 1 to 2^28 elements");
  }
  return {shape, std::make_shared<DeviceArray<double>>(backend, shape.count())};
}

// Axes of length 1 get the step 0, and so broadcast.
MatrixView view_of(const Matrix& matrix) {
  const Shape& shape = matrix.shape;
  return {matrix.elements->data(), shape.rows == 1 ? 0 : static_cast<int>(shape.columns),
          shape.columns == 1 ? 0 : 1};
}

// In sum(x, axis=1) + bias, the bias has one element for each row.
void stand_up_beside(Shape& shape, const Shape& other) {
  if (shape.one_dimensional && other.columns == 1 && other.rows == shape.columns &&
      other.rows > 1) {
    shape = other;
  }
}

bool broadcasts(uint64_t a, uint64_t b) { return a == b || a == 1 || b == 1; }

}  // namespace

Matrix input_matrix(Backend& backend, const Shape& shape, Type type, const Bytes& bytes) {
  const unsigned size = byte_size(type);
  if (bytes.size() % size != 0 || bytes.size() / size != shape.count()) {
    fail(std::to_string(bytes.size()) + " bytes are not " + shape_text(shape) + " of " +
         type_name(type));
  }
  Matrix matrix = new_matrix(backend, shape);
  const DeviceArray<uint8_t> elements(backend, bytes);
  backend.widen({elements.data(), type, static_cast<int>(shape.count()), matrix.elements->data()});
  return matrix;
}

Matrix constant_matrix(Backend& backend, double value) {
  return {Shape(), std::make_shared<DeviceArray<double>>(backend, std::vector<double>{value})};
}

Matrix map_matrices(Backend& backend, Map map, Matrix left, Matrix right) {
  Shape& a = left.shape;
  Shape& b = right.shape;
  stand_up_beside(a, b);
  stand_up_beside(b, a);
  if (!broadcasts(a.rows, b.rows) || !broadcasts(a.columns, b.columns)) {
    fail("the shapes " + shape_text(a) + " and " + shape_text(b) + " do not broadcast");
  }
  const Shape shape = {std::max(a.rows, b.rows), std::max(a.columns, b.columns),
                       a.one_dimensional && b.one_dimensional};
  Matrix result = new_matrix(backend, shape);
  backend.map({map, view_of(left), view_of(right), static_cast<int>(shape.rows),
               static_cast<int>(shape.columns), result.elements->data()});
  return result;
}

Matrix fold_matrix(Backend& backend, Fold fold, const Matrix& in, std::optional<uint64_t> axis) {
  if (in.shape.one_dimensional && axis == 1) fail("a one-dimensional value has no axis 1");
  Shape shape = {1, 1, in.shape.one_dimensional};
  MatrixView view = view_of(in);
  if (!axis || in.shape.one_dimensional) {
    view = {view.data, 0, 1};
  } else if (axis == 1) {
    shape.rows = in.shape.rows;
  } else {
    shape.columns = in.shape.columns;
    std::swap(view.row_step, view.column_step);
  }
  Matrix result = new_matrix(backend, shape);
  backend.fold({fold, view, static_cast<int>(shape.count()),
                static_cast<int>(in.shape.count() / shape.count()), result.elements->data()});
  return result;
}

}  // namespace vusim::reference
