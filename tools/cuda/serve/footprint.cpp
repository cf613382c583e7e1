#include "tools/cuda/serve/footprint.h"

#include <algorithm>

#include "tools/cuda/serve/text.h"

namespace vusim::reference {
namespace {

// Holes up to this size are cheaper to keep than to look up.
constexpr uint64_t kKeptHoleBytes = 256;
constexpr size_t kLooseExtents = size_t{1} << 16;

}  // namespace

void Footprint::add(Space space, uint64_t address, uint64_t bytes) {
  const bool in_ub = space == Space::Ub;
  if (address + bytes > (in_ub ? kUbBytes : kGmBytes)) {
    fail(std::to_string(bytes) + " bytes at " + hex_text(address) + " reach outside " +
         (in_ub ? "ub" : "gm"));
  }
  if (in_ub || bytes == 0) return;
  extents_.push_back({address, address + bytes, 0});
  // A long loop of strided copies would otherwise list the same bytes without end.
  if (extents_.size() > pack_at_ + kLooseExtents) pack_at_ = 2 * pack().size();
}

void Footprint::add(const Instruction& in) {
  if (in.family == Family::SetValue || in.family == Family::GetValue) {
    const Operand& operand = in.dst.present ? in.dst : in.src0;
    add(operand.space, operand.address, byte_size(operand.type));
  } else if (in.family == Family::DataCopy || in.family == Family::DataCopyPad) {
    add_bursts(in.src0.space, source_bursts(in), in.transfer.bursts);
    add_bursts(in.dst.space, destination_bursts(in), in.transfer.bursts);
  }
}

void Footprint::add_bursts(Space space, const Bursts& bursts, uint64_t count) {
  if (count == 0) return;
  if (space == Space::Ub || bursts.pitch - bursts.length <= kKeptHoleBytes) {
    add(space, bursts.address, (count - 1) * bursts.pitch + bursts.length);
    return;
  }
  for (uint64_t i = 0; i < count; ++i) add(space, bursts.address + i * bursts.pitch, bursts.length);
}

const std::vector<Extent>& Footprint::pack() {
  std::sort(extents_.begin(), extents_.end(),
            [](const Extent& a, const Extent& b) { return a.begin < b.begin; });
  std::vector<Extent> merged;
  for (const Extent& extent : extents_) {
    if (!merged.empty() && extent.begin <= merged.back().end + kKeptHoleBytes) {
      merged.back().end = std::max(merged.back().end, extent.end);
    } else {
      merged.push_back(extent);
    }
  }
  packed_bytes_ = 0;
  for (Extent& extent : merged) {
    extent.offset = packed_bytes_;
    packed_bytes_ += extent.end - extent.begin;
  }
  if (packed_bytes_ > kMaxPayloadBytes) decline("the request touches more than 4 GiB of gm");
  extents_ = std::move(merged);
  return extents_;
}

}  // namespace vusim::reference
