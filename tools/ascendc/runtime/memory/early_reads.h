// Blocks run one after another, so a flag is often set before anything looks at it, and one read of
// it does not tell a wait from a race. So a read that may be a poll is run as if it had come before
// the small writes of other cores that nothing orders before it. A wait then shows itself by
// reading again; any other read is a race, to which the old bytes are a legal answer.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "isa/trace/data_cache.h"
#include "tools/ascendc/runtime/recording.h"

namespace vusim::abi {

class EarlyReads {
 public:
  explicit EarlyReads(Recording& recording) : recording_(recording) {}

  // Before the write is issued.
  void note_write(CoreIndex core, const Op& op, ByteRange bytes);
  // Takes the unordered writes out of `bytes`, and gives the line of one; nothing if there is none.
  std::optional<SiteId> hide(CoreIndex core, ByteRange bytes);
  // Puts them back.
  void restore();
  // The core has read `bytes` as they are, so it may rely on all that came before their writes.
  void reveal(CoreIndex core, ByteRange bytes);
  // After a SyncAll, every write is ordered.
  void forget() { lines_.clear(); }

 private:
  using Line = std::array<std::byte, kDataCacheLineBytes.count()>;
  using Seen = std::map<CoreIndex, std::uint64_t>;  // by core, the serial of a write

  // Its part in one line.
  struct Write {
    std::uint64_t bytes = 0;
    CoreIndex core = 0;
    SiteId site = SiteId::None;
    bool is_atomic = false;
    std::uint64_t serial = 0;
    std::shared_ptr<const Seen> seen;
    Line old_bytes{};
  };

  [[nodiscard]] bool is_seen(CoreIndex core, const Write& write) const;
  std::optional<SiteId> hide_in_line(CoreIndex core, Bytes line, std::uint64_t bytes);
  [[nodiscard]] Line contents(Bytes line, std::uint64_t bytes) const;
  void set_contents(Bytes line, std::uint64_t bytes, const Line& values);

  struct Hidden {
    Bytes line;
    std::uint64_t bytes = 0;
    Line values{};
  };

  Recording& recording_;
  std::uint64_t serial_ = 0;
  std::map<Bytes, std::vector<Write>> lines_;  // each oldest first
  std::map<CoreIndex, std::shared_ptr<const Seen>> seen_;
  std::vector<Hidden> hidden_;
};

}  // namespace vusim::abi
