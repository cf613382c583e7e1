#include "tools/plan/code/arena.h"

#include <algorithm>

#include "sim/chip/banks.h"

namespace vusim::plan {
namespace {

bool same_banks(Bytes a, Bytes b) {
  return a / kBankSetBytes == b / kBankSetBytes &&
         bank_of(a).group / kBlocksPerRepeat == bank_of(b).group / kBlocksPerRepeat;
}

}  // namespace

Arena::Arena(std::vector<ByteRange> fixed, Bytes budget) : fixed_(std::move(fixed)) {
  Bytes free = kUbBytes;
  for (const ByteRange range : fixed_) free -= range.size();
  budget_ = std::min(budget, free);
}

Bytes Arena::used() const {
  Bytes total;
  for (const ByteRange range : scratch_) total += range.size();
  return total;
}

Bytes Arena::growth(ByteRange range) const {
  Bytes fresh = range.size();
  for (const ByteRange old : scratch_) {
    if (old.overlaps(range))
      fresh -= std::min(old.end, range.end) - std::max(old.begin, range.begin);
  }
  return fresh;
}

std::vector<Bytes> Arena::places(Bytes size, ByteRange live) const {
  std::vector<Bytes> starts{live.end, kBankSetBytes, kBankSetBytes * 2};
  for (const ByteRange range : fixed_) starts.push_back(range.end);
  for (const ByteRange range : scratch_) starts.push_back(range.begin);

  std::vector<std::pair<Bytes, Bytes>> fits;  // growth, then address
  const Bytes spare = budget_ - used();
  for (const Bytes start : starts) {
    for (const Bytes begin : {start, start + kRepeatBytes}) {
      const ByteRange range{begin, begin + size};
      const auto in_the_way = [&](ByteRange other) { return other.overlaps(range); };
      if (range.end > kUbBytes || in_the_way(live) || std::ranges::any_of(fixed_, in_the_way)) {
        continue;
      }
      if (growth(range) <= spare) fits.emplace_back(growth(range), begin);
    }
  }
  std::ranges::sort(fits);

  std::vector<Bytes> places;
  for (const auto& fit : fits) {
    if (std::ranges::none_of(places, [&](Bytes place) { return same_banks(place, fit.second); })) {
      places.push_back(fit.second);
    }
  }
  return places;
}

void Arena::take(ByteRange range) {
  std::erase_if(scratch_, [&](ByteRange old) {
    if (old.end < range.begin || range.end < old.begin) return false;
    range = {std::min(old.begin, range.begin), std::max(old.end, range.end)};
    return true;
  });
  scratch_.push_back(range);
  std::ranges::sort(scratch_, {}, &ByteRange::begin);
}

std::vector<Buffer> Arena::buffers(DataType type) const {
  std::vector<Buffer> buffers;
  for (const ByteRange range : scratch_) {
    const std::string number = buffers.empty() ? "" : std::to_string(buffers.size() + 1);
    buffers.push_back(make_scratch("work" + number, type, range));
  }
  return buffers;
}

}  // namespace vusim::plan
