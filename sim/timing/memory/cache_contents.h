// What the L2 cache holds. Each 128-byte sector is absent, clean or dirty; the sectors of a 4 KiB
// page are replaced together, the page that was used longest ago first.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "isa/trace/trace.h"
#include "sim/chip/transfer.h"

namespace vusim::timing {

class CacheContents {
 public:
  struct Outcome {
    Bytes touched;  // in whole sectors, like the others
    Bytes absent;
    Bytes written_back;  // to make room
  };

  explicit CacheContents(const ChipFigures& figures);
  CacheContents(const CacheContents&) = delete;
  CacheContents& operator=(const CacheContents&) = delete;

  Outcome access(Bursts bursts, bool writes);
  [[nodiscard]] bool holds(Bytes address);
  // Leaves what a run of the trace would, with its cores taken to go in step.
  void warm_up(const Trace& trace);

 private:
  using Sectors = std::uint32_t;  // a bit for each

  // Pages that hold anything are in a ring, in order of use.
  struct Page {
    Sectors present = 0;
    Sectors dirty = 0;
    Page* older = nullptr;
    Page* newer = nullptr;
  };

  static constexpr std::int64_t kSectorsPerPage = 32;
  static constexpr std::size_t kPagesPerChunk = 256;
  using Chunk = std::array<Page, kPagesPerChunk>;

  Page& page_of(std::int64_t sector);
  // Gives how many of them were absent.
  int use(Page& page, Sectors sectors, bool writes);
  // Gives how many dirty sectors had to go.
  std::int64_t make_room();
  // Gives false at the end of the core's launch.
  bool warm_up_next(const OpList& ops, std::size_t& next);

  std::int64_t capacity_;  // in sectors
  std::int64_t held_ = 0;
  Page ends_;  // `newer` is the oldest page, and `older` the newest
  std::vector<std::unique_ptr<Chunk>> chunks_;
};

}  // namespace vusim::timing
