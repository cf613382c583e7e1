// A block that only reads the same places of global memory again is polling, and must give way to
// the others. If it stops as soon as one of them changes, it was waiting for that: its line goes
// into `Trace::polls`, from which the checker learns the order between the cores.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "tools/ascendc/runtime/memory/early_reads.h"

namespace vusim::abi {

class Polling {
 public:
  static constexpr std::int64_t kMostPolls = 100'000;

  enum class Outcome : std::uint8_t { Refused, Issued, ShouldGiveWay, InVain };

  Polling(Recording& recording, CoreIndex blocks);

  // In the place of `Recording::issue`.
  Outcome issue(CoreIndex core, const Op& op);
  void end_block(CoreIndex core);
  // A launch that is cut short is not checked, so this names the races that may have ended it.
  void report_early_reads();

 private:
  using Place = std::pair<SiteId, Bytes>;

  // What a block has done since it last wrote gm or met the others.
  struct Watch {
    std::map<Place, std::size_t> reads;  // with a hash of what each last gave
    Place last_read;
    std::int64_t polls = 0;  // reads in a row that were not the first of their place
    bool computes = false;   // between them
    bool decides = false;    // the kernel has taken a value since the last of them
    std::optional<Place> last_change;
    std::set<SiteId> changed;
  };

  struct Block {
    Watch watch;
    bool has_cleaned = false;
    std::map<Place, std::int64_t> early_reads;
  };

  Outcome read(CoreIndex core, const Op& op);
  bool read_early(CoreIndex core, const Op& op, ByteRange bytes);
  void note_other(CoreIndex core, const Op& op);
  void end_spin(Watch& watch);
  [[nodiscard]] std::optional<ByteRange> bytes_of(const Op& op, Role role) const;

  Recording& recording_;
  bool seeks_waits_;  // only where a race would be an error
  EarlyReads early_;
  std::map<CoreIndex, Block> blocks_;
  std::set<SiteId> tried_;                  // they have read early for long enough
  std::map<SiteId, SiteId> missed_writes_;  // by the line that read early
  CoreIndex at_sync_ = 0;
  CoreIndex block_count_;
};

}  // namespace vusim::abi
