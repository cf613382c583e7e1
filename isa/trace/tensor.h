// A buffer's elements outside the machine: dense, row after row, little-endian.
#pragma once

#include <cstddef>
#include <cstring>
#include <vector>

#include "isa/trace/buffer.h"
#include "isa/trace/tensor_bytes.h"

namespace vusim {

struct Tensor {
  DataType type = DataType::F32;
  Shape shape;
  TensorBytes bytes;

  static Tensor zeros(DataType type, Shape shape) {
    return {type, shape, std::vector<std::byte>((size_of(type) * shape.elements()).count())};
  }
  // The same, for data that may go to a kernel.
  static Tensor shareable(DataType type, Shape shape) {
    return {type, shape, TensorBytes::shareable((size_of(type) * shape.elements()).count())};
  }

  [[nodiscard]] std::int64_t size() const { return shape.elements(); }
  [[nodiscard]] ElementBits bits(std::int64_t index) const {
    ElementBits element = 0;
    std::memcpy(&element, bytes.data() + (size_of(type) * index).count(), size_of(type).count());
    return element;
  }
  void set_bits(std::int64_t index, ElementBits element) {
    std::memcpy(bytes.data() + (size_of(type) * index).count(), &element, size_of(type).count());
  }
  [[nodiscard]] double value(std::int64_t index) const { return decode(type, bits(index)); }
  void set_value(std::int64_t index, double number) { set_bits(index, encode(type, number)); }
};

}  // namespace vusim
