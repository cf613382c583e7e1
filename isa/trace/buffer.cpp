#include "isa/trace/buffer.h"

#include <fmt/core.h>

namespace vusim {

std::string Buffer::element_name(Bytes address) const {
  const std::int64_t index = (address - bytes.begin) / size_of(type);
  if (!shape.matrix || pitch == 0) return fmt::format("{}[{}]", name, index);
  return fmt::format("{}[{}, {}]", name, index / pitch, index % pitch);
}

}  // namespace vusim
