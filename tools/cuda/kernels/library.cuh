// The array operations of formulas, written with Thrust, in double. Under nvcc, thrust::device is
// the GPU; on the host it is Thrust's own serial back end.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/tabulate.h>

#include "tools/cuda/backend.h"
#include "tools/cuda/kernels/target.cuh"

namespace vusim::reference::VUSIM_TARGET {

VUSIM_PORTABLE double element_of(const MatrixView& view, int index, int columns) {
  return view.data[index / columns * view.row_step + index % columns * view.column_step];
}

struct WidenElement {
  WidenJob job;

  VUSIM_PORTABLE double operator()(ptrdiff_t index) const {
    const unsigned size = byte_size(job.type);
    return to_double(load_bits(job.elements + index * size, size), job.type);
  }
};

struct MapElement {
  MapJob job;

  VUSIM_PORTABLE double operator()(ptrdiff_t index) const {
    const double a = element_of(job.left, static_cast<int>(index), job.columns);
    const double b = element_of(job.right, static_cast<int>(index), job.columns);
    // clang-format off
    switch (job.map) {
      case Map::Add: return a + b;
      case Map::Sub: return a - b;
      case Map::Mul: return a * b;
      case Map::Div: return a / b;
      case Map::Maximum: return std::isnan(b) || b > a ? b : a;
      case Map::Minimum: return std::isnan(b) || b < a ? b : a;
      case Map::Less: return a < b ? 1 : 0;
      case Map::LessEqual: return a <= b ? 1 : 0;
      case Map::Greater: return a > b ? 1 : 0;
      case Map::GreaterEqual: return a >= b ? 1 : 0;
      case Map::Equal: return a == b ? 1 : 0;
      case Map::NotEqual: return a != b ? 1 : 0;
      case Map::And: return a != 0 && b != 0 ? 1 : 0;
      case Map::Or: return a != 0 || b != 0 ? 1 : 0;
      case Map::KeepIf: return b != 0 ? a : 0;
      case Map::KeepUnless: return b != 0 ? 0 : a;
      case Map::Neg: return -a;
      case Map::Abs: return fabs(a);
      case Map::Exp: return exp(a);
      case Map::Log: return log(a);
      case Map::Tanh: return tanh(a);
      case Map::Erf: return erf(a);
      case Map::Round: return rint(a);
      default: return sqrt(a);
    }
    // clang-format on
  }
};

struct Candidate {
  double value;
  int column;
};

struct RowOf {
  int columns;

  VUSIM_PORTABLE int operator()(int index) const { return index / columns; }
};

struct CandidateAt {
  FoldJob job;

  VUSIM_PORTABLE Candidate operator()(int index) const {
    return {element_of(job.in, index, job.columns), index % job.columns};
  }
};

// Ties are settled by column, not by position, because Thrust may combine in any order.
struct JoinCandidates {
  Fold fold;

  VUSIM_PORTABLE Candidate operator()(const Candidate& a, const Candidate& b) const {
    if (fold == Fold::Sum || fold == Fold::Mean) return {a.value + b.value, 0};
    if (std::isnan(a.value) != std::isnan(b.value)) return std::isnan(a.value) ? a : b;
    if (std::isnan(a.value) || a.value == b.value) return a.column < b.column ? a : b;
    const bool wants_largest = fold == Fold::Max || fold == Fold::ArgMax;
    return (a.value > b.value) == wants_largest ? a : b;
  }
};

struct FinishRow {
  FoldJob job;
  const Candidate* rows;

  VUSIM_PORTABLE double operator()(ptrdiff_t row) const {
    if (job.fold == Fold::ArgMax || job.fold == Fold::ArgMin) return rows[row].column;
    return job.fold == Fold::Mean ? rows[row].value / job.columns : rows[row].value;
  }
};

inline void widen_with_thrust(const WidenJob& job) {
  thrust::tabulate(thrust::device, job.out, job.out + job.count, WidenElement{job});
}

inline void map_with_thrust(const MapJob& job) {
  const int count = job.rows * job.columns;
  thrust::tabulate(thrust::device, job.out, job.out + count, MapElement{job});
}

inline void fold_with_thrust(Backend& backend, const FoldJob& job) {
  const int count = job.rows * job.columns;
  const thrust::counting_iterator<int> indices(0);
  const auto keys = thrust::make_transform_iterator(indices, RowOf{job.columns});
  const auto candidates = thrust::make_transform_iterator(indices, CandidateAt{job});
  const DeviceArray<Candidate> rows(backend, job.rows);
  thrust::reduce_by_key(thrust::device, keys, keys + count, candidates,
                        thrust::make_discard_iterator(), rows.data(), thrust::equal_to<int>(),
                        JoinCandidates{job.fold});
  thrust::tabulate(thrust::device, job.out, job.out + job.rows, FinishRow{job, rows.data()});
}

}  // namespace vusim::reference::VUSIM_TARGET
