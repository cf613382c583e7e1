#include "isa/trace/trace.h"

#include <algorithm>

namespace vusim {

std::int64_t Trace::instruction_count() const {
  std::int64_t count = 0;
  for (const OpList& ops : cores) count += static_cast<std::int64_t>(ops.instruction_count());
  return count;
}

BufferId Trace::find_buffer(std::string_view name) const {
  const auto found = std::ranges::find(buffers, name, &Buffer::name);
  return found == buffers.end() ? BufferId::Raw : static_cast<BufferId>(found - buffers.begin());
}

BufferId Trace::buffer_at(Space space, Bytes address) const {
  for (std::size_t index = buffers.size(); index-- > 0;) {
    const Buffer& buffer = buffers[index];
    if (buffer.space == space && buffer.bytes.contains({address, address + Bytes{1}})) {
      return static_cast<BufferId>(index);
    }
  }
  return BufferId::Raw;
}

}  // namespace vusim
