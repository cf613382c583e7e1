#include "tools/ascendc/runtime/memory/early_reads.h"

#include <algorithm>
#include <bit>

#include "isa/table/footprint.h"

namespace vusim::abi {
namespace {

constexpr Bytes kLargestFlag{512};

// Calls `visit(int first, int count)` for each run of set bits.
template <class Visit>
void for_each_run_of(std::uint64_t bits, const Visit& visit) {
  while (bits != 0) {
    const int first = std::countr_zero(bits);
    const int count = std::countr_one(bits >> first);
    visit(first, count);
    bits &= ~(low_bits(count) << first);
  }
}

}  // namespace

EarlyReads::Line EarlyReads::contents(Bytes line, std::uint64_t bytes) const {
  Line values{};
  for_each_run_of(bytes, [&](int first, int count) {
    recording_.machine().gm().read(line + Bytes{first}, std::span(values).subspan(first, count));
  });
  return values;
}

void EarlyReads::set_contents(Bytes line, std::uint64_t bytes, const Line& values) {
  for_each_run_of(bytes, [&](int first, int count) {
    recording_.machine().gm().write(line + Bytes{first}, std::span(values).subspan(first, count));
  });
}

void EarlyReads::note_write(CoreIndex core, const Op& op, ByteRange bytes) {
  const Bytes first = data_cache_line_at(bytes.begin);
  if (bytes.size() > kLargestFlag || op.repeat > 1) {
    lines_.erase(lines_.lower_bound(first), lines_.lower_bound(bytes.end));
    return;
  }
  ++serial_;
  for (Bytes line = first; line < bytes.end; line += kDataCacheLineBytes) {
    const std::uint64_t part = bytes_in_line(line, bytes);
    std::vector<Write>& writes = lines_[line];
    const auto last = std::find_if(writes.rbegin(), writes.rend(),
                                   [&](const Write& write) { return (write.bytes & part) != 0; });
    // A core's writes to one place count as one, or a loop of them would grow the list.
    const bool goes_on = last != writes.rend() && last->core == core && last->bytes == part &&
                         last->is_atomic == reads_destination(op);
    Write& write = goes_on ? *last : writes.emplace_back(Write{.old_bytes = contents(line, part)});
    write = {part, core, op.site, reads_destination(op), serial_, seen_[core], write.old_bytes};
  }
}

bool EarlyReads::is_seen(CoreIndex core, const Write& write) const {
  if (write.core == core) return true;
  const auto seen = seen_.find(core);
  if (seen == seen_.end() || !seen->second) return false;
  const auto latest = seen->second->find(write.core);
  return latest != seen->second->end() && write.serial <= latest->second;
}

std::optional<SiteId> EarlyReads::hide(CoreIndex core, ByteRange bytes) {
  std::optional<SiteId> writer;
  for (auto line = lines_.lower_bound(data_cache_line_at(bytes.begin));
       line != lines_.end() && line->first < bytes.end; ++line) {
    const std::uint64_t part = bytes_in_line(line->first, bytes);
    if (const std::optional<SiteId> site = hide_in_line(core, line->first, part)) writer = site;
  }
  return writer;
}

std::optional<SiteId> EarlyReads::hide_in_line(CoreIndex core, Bytes line, std::uint64_t bytes) {
  const std::vector<Write>& writes = lines_[line];
  std::optional<SiteId> writer;
  std::uint64_t undone = 0;
  Line old_bytes{};
  for (auto write = writes.rbegin(); write != writes.rend() && bytes != 0; ++write) {
    const std::uint64_t shared = write->bytes & bytes;
    if (shared == 0) continue;
    // A race that is allowed is no error, so its values must stay as they are.
    if (is_seen(core, *write) || recording_.sites().allows(write->site, Code::CoreRace)) {
      if (!write->is_atomic) bytes &= ~shared;
      continue;
    }
    for_each_run_of(shared, [&](int first, int count) {
      std::copy_n(write->old_bytes.begin() + first, count, old_bytes.begin() + first);
    });
    undone |= shared;
    writer = write->site;
  }
  if (undone == 0) return writer;
  hidden_.push_back({line, undone, contents(line, undone)});
  set_contents(line, undone, old_bytes);
  return writer;
}

void EarlyReads::restore() {
  for (const Hidden& hidden : hidden_) set_contents(hidden.line, hidden.bytes, hidden.values);
  hidden_.clear();
}

void EarlyReads::reveal(CoreIndex core, ByteRange bytes) {
  for (auto line = lines_.lower_bound(data_cache_line_at(bytes.begin));
       line != lines_.end() && line->first < bytes.end; ++line) {
    const std::uint64_t part = bytes_in_line(line->first, bytes);
    for (const Write& write : line->second) {
      if ((write.bytes & part) == 0 || is_seen(core, write)) continue;
      Seen seen = seen_[core] ? *seen_[core] : Seen{};
      seen[write.core] = write.serial;
      if (write.seen) {
        for (const auto& [other, serial] : *write.seen) seen[other] = std::max(seen[other], serial);
      }
      seen_[core] = std::make_shared<const Seen>(std::move(seen));
    }
  }
}

}  // namespace vusim::abi
