#include "tools/accuracy/least_squares.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <numeric>

namespace vusim::fitting {
namespace {

constexpr double kSmallResidual = 0.02;
constexpr int kReweightings = 20;
// Keeps the equations solvable where columns repeat each other.
constexpr double kRidge = 1e-7;

Eigen::VectorXd as_vector(const Vector& values) {
  return Eigen::Map<const Eigen::VectorXd>(values.data(), std::ssize(values));
}

// Of the weighted normal equations, with `ridge` added to their diagonal.
Eigen::LLT<Eigen::MatrixXd> normal_factors(const Columns& columns, const Vector& weights,
                                           double ridge) {
  const Eigen::Index size = std::ssize(columns);
  Eigen::MatrixXd matrix = ridge * Eigen::MatrixXd::Identity(size, size);
  for (Eigen::Index i = 0; i < size; ++i) {
    const Eigen::VectorXd weighted = as_vector(columns[i]).cwiseProduct(as_vector(weights));
    for (Eigen::Index j = 0; j < size; ++j) matrix(i, j) += weighted.dot(as_vector(columns[j]));
  }
  return matrix.llt();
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
    const Eigen::VectorXd solved = normal_factors(columns, weights, kRidge).solve(as_vector(right));
    steps.assign(solved.begin(), solved.end());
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
  const auto information = normal_factors(columns, weights, 1);
  Vector result;
  for (Eigen::Index index = 0; index < information.cols(); ++index) {
    const Eigen::VectorXd unit = Eigen::VectorXd::Unit(information.cols(), index);
    result.push_back(std::sqrt(information.solve(unit).eval()[index]));
  }
  return result;
}

}  // namespace vusim::fitting
