#include "sim/check/ordering/stale_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "isa/table/instruction_table.h"
#include "isa/trace/data_cache.h"
#include "isa/trace/describe.h"

namespace vusim::checking {
namespace {

// A poll may look at its flag a few times between two cleanings; one that spins never cleans.
constexpr std::int64_t kSpinningReads = 8;
// Of one core's holds on a line that nothing orders against an access. More would only repeat them.
constexpr std::ptrdiff_t kMostHoldsExamined = 64;

struct Event {
  OpRef ref;
  std::uint32_t phase = 0;
};

// One core's accesses to some bytes of a line that it holds.
struct CachedUse {
  Event event;  // the first store, or the last read
  std::uint64_t bytes = 0;
  std::int64_t count = 1;
};

// One core's hold on one line.
struct Tenancy {
  Event fetch;
  Event end;
  bool cleaned = false;  // by the kernel itself, and not by the end of its launch
  std::uint64_t dirty = 0;
  std::vector<CachedUse> stores;
  std::vector<CachedUse> reads;
};

Role gm_role(const Op& op) { return writes_gm(op) ? Role::Dst : Role::Src0; }

class StaleCache {
 public:
  StaleCache(const Trace& trace, const PolledOrder& polled, Findings& findings)
      : trace_(trace), polled_(polled), findings_(findings) {}

  void run() {
    for_each_event([&](Event event, const Op& op) { follow(event, op); });
    for_each_event([&](Event event, const Op& op) {
      if (writes_gm(op) || (reads_gm(op) && !own_reads_.contains(event.ref))) examine(event, op);
    });
  }

 private:
  using Holders = std::map<CoreIndex, std::vector<Tenancy>>;

  template <class Visit>
  void for_each_event(const Visit& visit) const {
    for (const Stretch& stretch : trace_.order) {
      for (OpRef ref{stretch.core, stretch.begin}; ref.index < stretch.end; ++ref.index) {
        visit(Event{ref, stretch.phase}, trace_[ref]);
      }
    }
  }

  void follow(Event event, const Op& op) {
    const Cleaning cleaning = cleaning_of(op);
    if (uses_data_cache(op)) {
      use(event, op);
    } else if (cleaning == Cleaning::Line) {
      release(event, data_cache_line_at(op[Role::Dst].address));
    } else if (cleaning == Cleaning::Everything || is_launch_boundary(op)) {
      const std::set<Bytes>& held = held_[event.ref.core];
      while (!held.empty()) release(event, *held.begin());
    }
  }

  void use(Event event, const Op& op) {
    constexpr std::uint32_t kNever = std::numeric_limits<std::uint32_t>::max();
    const CoreIndex core = event.ref.core;
    const ByteRange element = footprint_of(op, gm_role(op)).extent();
    const Bytes line = data_cache_line_at(element.begin);
    const std::uint64_t bytes = bytes_in_line(line, element);
    std::vector<Tenancy>& tenancies = lines_[line][core];
    if (held_[core].insert(line).second) tenancies.push_back({event, {{core, kNever}, kNever}});
    Tenancy& tenancy = tenancies.back();
    if (writes_gm(op)) {
      if ((bytes & ~tenancy.dirty) != 0) tenancy.stores.push_back({event, bytes});
      tenancy.dirty |= bytes;
    } else if ((bytes & ~tenancy.dirty) == 0) {
      own_reads_.insert(event.ref);
    } else if (event.ref != tenancy.fetch.ref) {
      const auto known = std::ranges::find(tenancy.reads, bytes, &CachedUse::bytes);
      if (known == tenancy.reads.end()) {
        tenancy.reads.push_back({event, bytes});
      } else {
        *known = {event, bytes, known->count + 1};
      }
    }
    if (trace_.front_end == FrontEnd::Assembly) release(event, line);
  }

  void release(Event event, Bytes line) {
    if (held_[event.ref.core].erase(line) == 0) return;
    std::vector<Tenancy>& tenancies = lines_[line][event.ref.core];
    tenancies.back().end = event;
    tenancies.back().cleaned = !is_launch_boundary(trace_[event.ref]);
    if (tenancies.back().dirty == 0 && tenancies.back().reads.empty()) tenancies.pop_back();
  }

  [[nodiscard]] bool precedes(Event a, Event b) const {
    if (a.ref.core == b.ref.core) return a.ref.index < b.ref.index;
    return a.phase != b.phase ? a.phase < b.phase : polled_.orders(a.ref, b.ref);
  }

  void examine(Event event, const Op& op) {
    const Footprint footprint = footprint_of(op, gm_role(op));
    const auto first_line_of = [&](ByteRange bytes) {
      return lines_.lower_bound(data_cache_line_at(bytes.begin));
    };
    const auto nearest = first_line_of(footprint.extent());
    if (nearest == lines_.end() || nearest->first >= footprint.extent().end) return;
    reported_ = false;
    footprint.for_each_run([&](ByteRange run) {
      for (auto line = first_line_of(run); line != lines_.end() && line->first < run.end; ++line) {
        examine_line(event, line->first, bytes_in_line(line->first, run), line->second);
      }
    });
  }

  void examine_line(Event event, Bytes line, std::uint64_t bytes, const Holders& holders) {
    const Op& op = trace_[event.ref];
    for (const auto& [holder, tenancies] : holders) {
      const CoreIndex core = holder;
      if (core == event.ref.core && uses_data_cache(op)) continue;
      auto tenancy = std::ranges::partition_point(tenancies, [&](const Tenancy& each) {
        // A poll waits for the cleaning, so it needs no other order.
        const bool awaited = each.cleaned && each.end.phase == event.phase &&
                             core != event.ref.core && polled_.is_poll(event.ref);
        if (!each.cleaned) return each.end.phase < event.phase;
        return awaited || precedes(each.end, event);
      });
      const auto last = tenancy + std::min(kMostHoldsExamined, tenancies.end() - tenancy);
      for (; !reported_ && tenancy != last && !precedes(event, tenancy->fetch); ++tenancy) {
        if (writes_gm(op)) {
          examine_write(event, line, bytes, *tenancy);
        } else if (trace_.front_end == FrontEnd::Cpp) {
          examine_read(event, line, bytes, *tenancy);
        }
      }
    }
  }

  // Accesses to the same bytes that nothing orders are a `core-race`, and are left to that.
  void examine_read(Event read, Bytes line, std::uint64_t bytes, const Tenancy& tenancy) {
    for (const CachedUse& store : tenancy.stores) {
      const bool awaited = polled_.is_poll(read.ref) && store.event.phase == read.phase &&
                           store.event.ref.core != read.ref.core;
      if ((store.bytes & bytes) == 0 || !(awaited || precedes(store.event, read))) continue;
      return report(store.event, read, "read here", [&] {
        return std::pair(
            fmt::format("{} stores into {}, which may still be in its data cache when {} reads it",
                        actor(store.event), place(store.event, line), actor(read)),
            fmt::format("call DataCacheCleanAndInvalid on it after the store{}",
                        read.phase == store.event.phase ? "" : " and before the SyncAll"));
      });
    }
  }

  void examine_write(Event write, Bytes line, std::uint64_t bytes, const Tenancy& tenancy) {
    for (const CachedUse& store : tenancy.stores) {
      const bool replaces = (store.bytes & bytes) != 0 && precedes(store.event, write);
      if (replaces || (bytes & ~tenancy.dirty) != 0) return report_loss(store.event, write, line);
    }
    for (const CachedUse& read : tenancy.reads) {
      const bool spins = polled_.is_poll(read.event.ref) && read.count >= kSpinningReads;
      if ((read.bytes & bytes) == 0 || !(spins || precedes(write, read.event))) continue;
      return report(read.event, write, "written here", [&] {
        return std::pair(
            fmt::format("{} reads {} from its data cache, and may not see what {} has written "
                        "since line {} fetched it",
                        actor(read.event), place(read.event, line), actor(write),
                        trace_[trace_[tenancy.fetch.ref].site].line),
            std::string("call DataCacheCleanAndInvalid on it just before the read"));
      });
    }
  }

  void report_loss(Event store, Event write, Bytes line) {
    // Two scalar stores are at fault alike, so they get one finding, at the lower line.
    if (uses_data_cache(trace_[write.ref]) && write.phase == store.phase &&
        trace_[write.ref].site > trace_[store.ref].site) {
      std::swap(store, write);
    }
    report(store, write, "written here", [&] {
      const bool at_once = store.ref.core != write.ref.core && store.phase == write.phase;
      return std::pair(
          fmt::format("{} stores into {}, and its data cache writes all of it back, over what {} "
                      "writes there",
                      actor(store), place(store, line), actor(write)),
          std::string(at_once ? "give each core a 64-byte line of its own, or write the results "
                                "from the UB with DataCopyPad"
                              : "call DataCacheCleanAndInvalid on the line between the two"));
    });
  }

  // `word()` gives the message and the fix.
  template <class Word>
  void report(Event cached, Event other, const char* label, const Word& word) {
    reported_ = true;
    const SiteId related = trace_[other.ref].site;
    findings_.report(Code::StaleCache, trace_[cached.ref].site, related, [&] {
      auto words = word();
      Diagnostic diagnostic = diagnose(Code::StaleCache, trace_, trace_.issued(cached.ref),
                                       std::move(words.first), std::move(words.second));
      relate(diagnostic, trace_[related], label);
      return diagnostic;
    });
  }

  [[nodiscard]] std::string actor(Event event) const {
    const std::string name(name_of(trace_[event.ref].opcode));
    return trace_.cores.size() == 1 ? name : fmt::format("{} on core {}", name, event.ref.core);
  }

  [[nodiscard]] std::string place(Event cached, Bytes line) const {
    const Op& op = trace_[cached.ref];
    return "the cache line of " + describe_bytes(trace_, Space::Gm, op[gm_role(op)].buffer,
                                                 {line, line + kDataCacheLineBytes});
  }

  const Trace& trace_;
  const PolledOrder& polled_;
  Findings& findings_;
  std::map<Bytes, Holders> lines_;
  std::map<CoreIndex, std::set<Bytes>> held_;
  std::set<OpRef> own_reads_;  // of what the reader itself has stored into the line
  bool reported_ = false;      // for the access under examination
};

}  // namespace

void check_stale_cache(const Trace& trace, const PolledOrder& polled, Findings& findings) {
  for (const OpList& ops : trace.cores) {
    for (const Op& op : ops.stored()) {
      if (uses_data_cache(op)) return StaleCache(trace, polled, findings).run();
    }
  }
}

}  // namespace vusim::checking
