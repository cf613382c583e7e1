#include "isa/trace/buffer.h"

#include <fmt/core.h>

namespace vusim {

std::string Buffer::subscript(std::int64_t offset) const {
  if (!shape.matrix || pitch == 0) return fmt::format("[{}]", offset);
  std::vector<std::int64_t> indices = shape.indices_of_row(offset / pitch);
  indices.push_back(offset % pitch);
  return bracketed(indices);
}

std::string Buffer::element_name(Bytes address) const {
  return name + subscript((address - bytes.begin) / size_of(type));
}

}  // namespace vusim
