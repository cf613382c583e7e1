// A named piece of a memory.
#pragma once

#include <cstdint>
#include <string>

#include "isa/table/op.h"
#include "isa/trace/shape.h"

namespace vusim {

enum class BufferKind : std::uint8_t { Input, Output, Scratch };

struct Buffer {
  std::string name;
  BufferKind kind = BufferKind::Scratch;
  Space space = Space::Ub;
  DataType type = DataType::F32;
  Shape shape;
  std::int64_t pitch = 0;    // elements from the start of one row to the next
  ByteRange bytes;           // all that it owns, padding included
  bool initialised = false;  // its elements (never its padding) hold data at the start
  SiteId site = SiteId::None;
  bool optional = false;  // an output that may be a mere workspace, and need not be written

  [[nodiscard]] ByteRange row(std::int64_t index) const {
    const Bytes begin = bytes.begin + size_of(type) * (index * pitch);
    return {begin, begin + size_of(type) * shape.columns};
  }
  [[nodiscard]] bool dense() const { return shape.rows == 1 || pitch == shape.columns; }
  // Calls `visit(ByteRange)` for the elements in order, leaving out the padding.
  template <class Visit>
  void for_each_run(Visit&& visit) const {
    if (dense()) return visit(ByteRange{bytes.begin, row(shape.rows - 1).end});
    for (std::int64_t index = 0; index < shape.rows; ++index) visit(row(index));
  }
  // What follows the name to reach so many elements from the start, padding included: `[3, 5]`.
  [[nodiscard]] std::string subscript(std::int64_t offset) const;
  // The element that holds the byte at `address`, as a program writes it: `x[70]`, `x[3, 5]`.
  [[nodiscard]] std::string element_name(Bytes address) const;
};

}  // namespace vusim
