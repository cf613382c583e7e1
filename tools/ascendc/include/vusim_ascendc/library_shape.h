// The shape by which host code asks the library for a call's scratch and tiling.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace ge {

class Shape {
 public:
  Shape() {}
  explicit Shape(std::vector<int64_t> dimensions) : dimensions_(std::move(dimensions)) {}

  size_t GetDimNum() const { return dimensions_.size(); }
  int64_t GetDim(size_t index) const { return index < GetDimNum() ? dimensions_[index] : 0; }
  std::vector<int64_t> GetDims() const { return dimensions_; }
  int64_t GetShapeSize() const {
    int64_t elements = 1;
    for (const int64_t dimension : dimensions_) elements *= dimension;
    return elements;
  }

 private:
  std::vector<int64_t> dimensions_;
};

}  // namespace ge
