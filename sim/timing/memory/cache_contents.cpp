#include "sim/timing/memory/cache_contents.h"

#include <algorithm>
#include <bit>

#include "sim/chip/cost.h"

namespace vusim::timing {
namespace {

constexpr double kBytesPerMebibyte = 1 << 20;

}  // namespace

CacheContents::CacheContents(const ChipFigures& figures)
    : capacity_(Bytes{static_cast<std::int64_t>(figures.l2.size.value * kBytesPerMebibyte)} /
                kSectorBytes),
      ends_{.older = &ends_, .newer = &ends_} {}

CacheContents::Outcome CacheContents::access(Bursts bursts, bool writes) {
  // With no room for a sector between them, they touch what one long burst would.
  if (bursts.count > 1 && bursts.stride - bursts.length < kSectorBytes) {
    const Bytes span = bursts.extent().size();
    bursts = {bursts.address, span, span};
  }
  std::int64_t touched = 0;
  std::int64_t absent = 0;
  std::int64_t end = 0;
  for (std::int64_t index = 0; index < bursts.count; ++index) {
    // Short bursts may share a sector.
    std::int64_t sector = std::max(end, bursts[index].begin / kSectorBytes);
    end = ceil_div(bursts[index].end.count(), kSectorBytes.count());
    touched += end - sector;
    while (sector < end) {
      const std::int64_t first = sector % kSectorsPerPage;
      const std::int64_t count = std::min(end - sector, kSectorsPerPage - first);
      absent += use(page_of(sector), ~Sectors{0} >> (kSectorsPerPage - count) << first, writes);
      sector += count;
    }
  }
  held_ += absent;
  return {kSectorBytes * touched, kSectorBytes * absent, kSectorBytes * make_room()};
}

bool CacheContents::holds(Bytes address) {
  const std::int64_t sector = address / kSectorBytes;
  return (page_of(sector).present >> sector % kSectorsPerPage & 1U) != 0;
}

CacheContents::Page& CacheContents::page_of(std::int64_t sector) {
  // An address outside the memory is an error that the checker has reported.
  const std::size_t page = static_cast<std::size_t>(sector) %
                           static_cast<std::size_t>(kGmBytes / kSectorBytes) / kSectorsPerPage;
  if (page / kPagesPerChunk >= chunks_.size()) chunks_.resize(page / kPagesPerChunk + 1);
  std::unique_ptr<Chunk>& chunk = chunks_[page / kPagesPerChunk];
  if (!chunk) chunk = std::make_unique<Chunk>();
  return (*chunk)[page % kPagesPerChunk];
}

int CacheContents::use(Page& page, Sectors sectors, bool writes) {
  if (page.present != 0) {
    page.older->newer = page.newer;
    page.newer->older = page.older;
  }
  page.older = ends_.older;
  page.newer = &ends_;
  ends_.older->newer = &page;
  ends_.older = &page;
  const int absent = std::popcount(sectors & ~page.present);
  page.present |= sectors;
  if (writes) page.dirty |= sectors;
  return absent;
}

std::int64_t CacheContents::make_room() {
  std::int64_t dirty = 0;
  while (held_ > capacity_) {
    Page& oldest = *ends_.newer;
    held_ -= std::popcount(oldest.present);
    dirty += std::popcount(oldest.dirty);
    ends_.newer = oldest.newer;
    oldest.newer->older = &ends_;
    oldest = {};
  }
  return dirty;
}

void CacheContents::warm_up(const Trace& trace) {
  std::vector<std::size_t> next(trace.cores.size());
  std::vector<std::size_t> running;
  do {
    std::erase_if(running,
                  [&](std::size_t core) { return !warm_up_next(trace.cores[core], next[core]); });
    if (!running.empty()) continue;
    for (std::size_t core = 0; core < next.size(); ++core) {
      if (next[core] < trace.cores[core].size()) running.push_back(core);
    }
  } while (!running.empty());
}

bool CacheContents::warm_up_next(const OpList& ops, std::size_t& next) {
  while (next < ops.size()) {
    const Op& op = ops[next++];
    if (is_launch_boundary(op)) return false;
    if (is_scalar_gm_access(op)) {
      access(data_cache_line(op), false);
      return true;
    }
    if (!is_transfer(op.opcode) || pipe_of(op) == Pipe::V || bytes_moved(op) == Bytes{0}) continue;
    if (op.burst.cache == CacheUse::On) access(gm_bursts(op), pipe_of(op) == Pipe::Mte3);
    return true;
  }
  return false;
}

}  // namespace vusim::timing
