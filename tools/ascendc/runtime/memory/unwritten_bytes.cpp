#include "tools/ascendc/runtime/memory/unwritten_bytes.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace vusim::abi {

UnwrittenBytes::UnwrittenBytes(std::span<std::byte> memory) : memory_(memory) {
  gaps_.assign({Bytes{0}, size()}, true);
}

void UnwrittenBytes::note_access() {
  if (std::exchange(accessed_, true)) return;
  // The page before is never in use, so it shows what the system says of such a page.
  const std::int64_t page = sysconf(_SC_PAGESIZE);
  std::vector<unsigned char> states(1 + ceil_div(size().count(), page));
  mincore(memory_.data() - page, page + memory_.size(), states.data());
  if (std::ranges::count(states, states.front()) < std::ssize(states)) forget();
}

void UnwrittenBytes::write(ByteRange bytes) {
  note_access();
  gaps_.erase(bytes);
}

std::vector<ByteRange> UnwrittenBytes::among(ByteRange bytes) {
  note_access();
  std::vector<ByteRange> parts;
  gaps_.for_each(bytes, [&](ByteRange part, bool) { parts.push_back(part); });
  const auto is_zero = [&](ByteRange part) {
    return std::ranges::all_of(memory_.subspan(part.begin.count(), part.size().count()),
                               [](std::byte byte) { return byte == std::byte{0}; });
  };
  if (std::ranges::all_of(parts, is_zero)) return parts;
  forget();
  return {};
}

}  // namespace vusim::abi
