#include "sim/timing/memory/line_turns.h"

#include <algorithm>
#include <bit>

namespace vusim::timing {
namespace {

ByteRange whole_lines(ByteRange range) {
  return {range.begin - range.begin % kLineBytes, align_up(range.end, kLineBytes)};
}

// The sum of its digits: neighbours lie in different slices, and no stride keeps to a few.
std::uint64_t slice_of(std::uint64_t line, std::uint64_t slices) {
  std::uint64_t sum = 0;
  for (; slices > 1 && line != 0; line /= slices) sum += line % slices;
  return sum % slices;
}

template <class Visit>
void for_each_bit(std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<std::size_t>(std::countr_zero(bits)));
}

}  // namespace

Cycles LineTurns::take(Cycles now, std::size_t core, const Bursts& bursts, Cycles turn) {
  std::erase_if(turns_, [&](const Turn& other) { return other.end <= now; });
  Cycles start = now;
  Slices mine = 0;
  if (last_block_ > now) {
    mine = shared_slices(bursts, bursts);
    for_each_bit(mine, [&](std::size_t slice) { start = std::max(start, blocked_until_[slice]); });
  }
  const ByteRange extent = whole_lines(bursts.extent());
  Slices contended = 0;
  for (auto other = turns_.rbegin(); other != turns_.rend(); ++other) {
    const bool could_matter = other->end > start || contended != mine;
    if (other->core == core || !could_matter || !extent.overlaps(other->bursts.extent())) continue;
    const Slices shared = shared_slices(bursts, other->bursts);
    if (shared != 0) start = std::max(start, other->end);
    contended |= shared;
  }
  for_each_bit(contended, [&](std::size_t slice) { blocked_until_[slice] = start; });
  if (contended != 0) last_block_ = std::max(last_block_, start);
  turns_.push_back({core, bursts, start + turn});
  return start;
}

LineTurns::Slices LineTurns::shared_slices(const Bursts& first, const Bursts& second) const {
  const Slices all = ~Slices{0} >> (blocked_until_.size() - slices_);
  Slices found = 0;
  for (std::int64_t a = 0, b = 0; a < first.count && b < second.count && found != all;) {
    const ByteRange one = whole_lines(first[a]);
    const ByteRange other = whole_lines(second[b]);
    const Bytes end = std::min(one.end, other.end);
    for (Bytes at = std::max(one.begin, other.begin); at < end && found != all; at += kLineBytes) {
      found |= Slices{1} << slice_of(static_cast<std::uint64_t>(at / kLineBytes), slices_);
    }
    ++(one.end < other.end ? a : b);
  }
  return found;
}

}  // namespace vusim::timing
