// The linear algebra of the fit, on a few dozen columns.
#pragma once

#include <vector>

namespace vusim::fitting {

using Vector = std::vector<double>;
using Columns = std::vector<Vector>;

double dot(const Vector& a, const Vector& b);

// Grows as the square of a small residual and as the size of a large one, so that one bad timing
// does not drag the fit with it.
double robust_loss(const Vector& residuals);

// The steps, one for each column, that make the `robust_loss` of `after_steps` least.
Vector robust_steps(const Columns& columns, const Vector& residuals);
Vector after_steps(const Columns& columns, const Vector& steps, Vector residuals);

// The standard deviation of each step, if it was 1 before the residuals were seen and each of those
// is off by about `noise`.
Vector deviations(const Columns& columns, double noise);

}  // namespace vusim::fitting
