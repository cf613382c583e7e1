#include "sim/run/result.h"

namespace vusim {

const Tensor* Result::values_of(std::string_view buffer) const {
  for (const BufferValues& kept : buffers) {
    if (program.trace[kept.buffer].name == buffer) return &kept.values;
  }
  return nullptr;
}

}  // namespace vusim
