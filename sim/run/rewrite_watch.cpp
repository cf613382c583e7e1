#include "sim/run/rewrite_watch.h"

#include <cstring>
#include <limits>

#include "isa/table/footprint.h"

namespace vusim {
namespace {

constexpr CoreIndex kSeveralCores = std::numeric_limits<CoreIndex>::max();

}  // namespace

void RewriteWatch::before(OpRef ref) {
  const Op& op = trace_[ref];
  const Footprint footprint = footprint_of(op, Role::Dst);
  shared_.clear();
  watched_.clear();
  old_bytes_.clear();
  if (reads_destination(op)) return;
  writers_.for_each(footprint.extent(), [&](ByteRange part, CoreIndex core) {
    if (core != ref.core) shared_.push_back(part);
  });
  writers_.assign(footprint.extent(), ref.core);
  if (shared_.empty()) return;
  const ByteRange shared = checking::hull(shared_.front(), shared_.back());
  writers_.assign(shared, kSeveralCores);
  footprint.for_each_run([&](ByteRange run) {
    if (!run.overlaps(shared)) return;
    const auto size = static_cast<std::size_t>(run.size().count());
    watched_.push_back(run);
    old_bytes_.resize(old_bytes_.size() + size);
    machine_.read(ref.core, Space::Gm, run.begin, std::span(old_bytes_).last(size));
  });
}

void RewriteWatch::after(OpRef ref) {
  const Bytes element = size_of(trace_[ref][Role::Dst].type);
  std::vector<ByteRange> same;
  const std::byte* old_run = old_bytes_.data();
  for (const ByteRange run : watched_) {
    new_bytes_.resize(run.size().count());
    machine_.read(ref.core, Space::Gm, run.begin, new_bytes_);
    for (Bytes at = run.begin; at < run.end; at += element) {
      const ByteRange bytes{at, std::min(at + element, run.end)};
      const std::int64_t offset = (at - run.begin).count();
      if (std::memcmp(old_run + offset, &new_bytes_[offset], bytes.size().count()) != 0) continue;
      if (same.empty() || same.back().end != at) same.push_back(bytes);
      same.back().end = bytes.end;
    }
    old_run += run.size().count();
  }
  if (!same.empty()) trace_.rewritten[ref] = std::move(same);
}

}  // namespace vusim
