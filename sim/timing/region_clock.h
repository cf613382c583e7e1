// Times the program's regions: for how long each has an instruction in flight, core by core.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "isa/trace/regions.h"
#include "sim/timing/timing.h"

namespace vusim::timing {

class RegionClock {
 public:
  RegionClock(const Trace& trace, std::size_t chip_cores);

  [[nodiscard]] bool has_regions() const { return !regions_.names().empty(); }

  void note_start(std::size_t chip_core, CoreIndex core);
  // In program order.
  void note_issue(OpRef ref);
  // In any order.
  void note_run(OpRef ref, Cycles started, Cycles completed);

  // Of each region that issued an instruction, on the core that spends longest in it.
  std::vector<RegionCost> finish();

 private:
  struct Span {
    Cycles begin;
    Cycles end;
  };
  struct Visits {
    std::int64_t count = 0;
    SiteId first_line = SiteId::None;  // of a function
    bool only_synchronised = true;
    std::array<std::vector<Span>, kPipeCount> in_flight;

    void add(Pipe pipe, Span span);
    [[nodiscard]] Cycles cycles() const;
  };
  struct Core {
    std::map<RegionIndex, Visits> visits;
    SiteId line = SiteId::None;  // of its latest instruction
    std::optional<FrameId> newest_entry;
  };

  const Trace& trace_;
  Regions regions_;
  std::vector<Core> cores_;
  std::vector<std::size_t> hosts_;  // the chip's core that runs each of the program's
};

}  // namespace vusim::timing
