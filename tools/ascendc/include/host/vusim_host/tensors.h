// Shapes, tensors and attributes as a tiling function sees them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <memory>
#include <vector>

#include "vusim_host/graph.h"

namespace gert {

class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  Shape() = default;
  Shape(std::initializer_list<int64_t> dimensions) {
    for (const int64_t dimension : dimensions) AppendDim(dimension);
  }

  [[nodiscard]] size_t GetDimNum() const { return rank_; }
  [[nodiscard]] bool IsScalar() const { return rank_ == 0; }
  [[nodiscard]] int64_t GetDim(size_t index) const {
    return index < kMaxDimNum ? dimensions_[index] : kInvalidDimValue;
  }
  [[nodiscard]] int64_t GetShapeSize() const {
    int64_t elements = 1;
    for (size_t index = 0; index < rank_; ++index) elements *= dimensions_[index];
    return elements;
  }
  const int64_t& operator[](size_t index) const { return dimensions_[index]; }
  int64_t& operator[](size_t index) { return dimensions_[index]; }
  bool operator==(const Shape& other) const {
    return rank_ == other.rank_ &&
           std::equal(dimensions_.begin(), dimensions_.begin() + rank_, other.dimensions_.begin());
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

  void SetScalar() { rank_ = 0; }
  void SetDimNum(size_t rank) { rank_ = std::min(rank, kMaxDimNum); }
  void SetDim(size_t index, int64_t dimension) {
    if (index >= kMaxDimNum) return;
    dimensions_[index] = dimension;
    rank_ = std::max(rank_, index + 1);
  }
  Shape& AppendDim(int64_t dimension) {
    SetDim(rank_, dimension);
    return *this;
  }

 private:
  size_t rank_ = 0;
  std::array<int64_t, kMaxDimNum> dimensions_{};
};

struct Stride : Shape {
  [[nodiscard]] int64_t GetStride(size_t index) const { return GetDim(index); }
};

// Plain rows are stored as they are shaped, so origin and storage are one.
class StorageShape {
 public:
  [[nodiscard]] const Shape& GetStorageShape() const { return shape_; }
  [[nodiscard]] const Shape& GetOriginShape() const { return shape_; }
  [[nodiscard]] const Shape& GetShape() const { return shape_; }
  Shape& MutableStorageShape() { return shape_; }
  Shape& MutableOriginShape() { return shape_; }
  bool operator==(const StorageShape& other) const { return shape_ == other.shape_; }
  bool operator!=(const StorageShape& other) const { return shape_ != other.shape_; }

 private:
  Shape shape_;
};

struct StorageFormat {
  [[nodiscard]] ge::Format GetStorageFormat() const { return vusim_format; }
  [[nodiscard]] ge::Format GetOriginFormat() const { return vusim_format; }

  ge::Format vusim_format = ge::FORMAT_ND;
};

struct CompileTimeTensorDesc : StorageFormat {
  [[nodiscard]] ge::DataType GetDataType() const { return vusim_type; }
  [[nodiscard]] const StorageFormat& GetFormat() const { return *this; }

  ge::DataType vusim_type = ge::DT_UNDEFINED;
};

struct Tensor : CompileTimeTensorDesc {
  [[nodiscard]] const StorageShape& GetShape() const { return vusim_shape; }
  [[nodiscard]] const Shape& GetStorageShape() const { return vusim_shape.GetStorageShape(); }
  [[nodiscard]] const Shape& GetOriginShape() const { return vusim_shape.GetOriginShape(); }
  [[nodiscard]] int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  [[nodiscard]] size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), vusim_type); }
  [[nodiscard]] const void* GetAddr() const { return vusim_data; }
  template <class T>
  [[nodiscard]] const T* GetData() const {
    return static_cast<const T*>(vusim_data);
  }

  StorageShape vusim_shape;
  const void* vusim_data = nullptr;
};

struct ContinuousVector {
  [[nodiscard]] size_t GetSize() const { return vusim_size; }
  [[nodiscard]] size_t GetCapacity() const { return vusim_size; }
  [[nodiscard]] const void* GetData() const { return vusim_data; }

  const void* vusim_data = nullptr;
  size_t vusim_size = 0;
};

template <class T>
struct TypedContinuousVector : ContinuousVector {
  [[nodiscard]] const T* GetData() const { return static_cast<const T*>(vusim_data); }
};

// An attribute is read as whatever type the caller names, as with the vendor.
struct RuntimeAttrs {
  [[nodiscard]] size_t GetAttrNum() const { return vusim_values.size(); }
  template <class T>
  [[nodiscard]] const T* GetAttrPointer(size_t index) const {
    return index < GetAttrNum() ? static_cast<const T*>(vusim_values[index]) : nullptr;
  }
  [[nodiscard]] const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  [[nodiscard]] const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  [[nodiscard]] const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  [[nodiscard]] const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  [[nodiscard]] const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  [[nodiscard]] const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }

  std::vector<const void*> vusim_values;
};

}  // namespace gert
