#include "tools/accuracy/least_squares.h"

#include <cmath>
#include <numeric>

namespace vusim::fitting {
namespace {

constexpr double kSmallResidual = 0.02;
constexpr int kReweightings = 20;
// Keeps the equations solvable where columns repeat each other.
constexpr double kRidge = 1e-7;

// The matrix of the weighted normal equations, with `ridge` added to its diagonal.
Columns normal_matrix(const Columns& columns, const Vector& weights, double ridge) {
  Columns matrix(columns.size(), Vector(columns.size()));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      for (std::size_t row = 0; row < weights.size(); ++row) {
        matrix[i][j] += columns[i][row] * columns[j][row] * weights[row];
      }
    }
    matrix[i][i] += ridge;
  }
  return matrix;
}

// Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix.
Vector solve(Columns matrix, Vector right) {
  for (std::size_t pivot = 0; pivot < right.size(); ++pivot) {
    for (std::size_t row = 0; row < right.size(); ++row) {
      if (row == pivot) continue;
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (std::size_t j = pivot; j < right.size(); ++j)
        matrix[row][j] -= factor * matrix[pivot][j];
      right[row] -= factor * right[pivot];
    }
  }
  for (std::size_t row = 0; row < right.size(); ++row) right[row] /= matrix[row][row];
  return right;
}

}  // namespace

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double robust_loss(const Vector& residuals) {
  double loss = 0;
  for (const double residual : residuals) {
    loss += std::hypot(residual, kSmallResidual) - kSmallResidual;
  }
  return loss;
}

Vector robust_steps(const Columns& columns, const Vector& residuals) {
  Vector steps(columns.size());
  for (int round = 0; round < kReweightings; ++round) {
    Vector weights = after_steps(columns, steps, residuals);
    Vector pull = residuals;
    for (std::size_t row = 0; row < weights.size(); ++row) {
      weights[row] = kSmallResidual / std::hypot(weights[row], kSmallResidual);
      pull[row] *= -weights[row];
    }
    Vector right;
    for (const Vector& column : columns) right.push_back(dot(column, pull));
    steps = solve(normal_matrix(columns, weights, kRidge), right);
  }
  return steps;
}

Vector after_steps(const Columns& columns, const Vector& steps, Vector residuals) {
  for (std::size_t index = 0; index < columns.size(); ++index) {
    for (std::size_t row = 0; row < residuals.size(); ++row) {
      residuals[row] += columns[index][row] * steps[index];
    }
  }
  return residuals;
}

Vector deviations(const Columns& columns, double noise) {
  if (columns.empty()) return {};
  const Vector weights(columns.front().size(), 1 / (noise * noise));
  const Columns information = normal_matrix(columns, weights, 1);
  Vector result;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    Vector unit(columns.size());
    unit[index] = 1;
    result.push_back(std::sqrt(solve(information, unit)[index]));
  }
  return result;
}

}  // namespace vusim::fitting
