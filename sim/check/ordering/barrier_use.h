// Finds the lines whose barriers could all be deleted together without changing any finding.
//
// A dependence that flags do not order needs one of the barriers between its two operations. If
// they are all on one line, that line is needed. If not, the choice waits until the end, when as
// many lines are given up as can be.
#pragma once

#include <array>
#include <set>
#include <vector>

#include "sim/check/ordering/pipe_clocks.h"

namespace vusim::checking {

// The barriers that one core has passed and that were not known to be needed at the time.
class PassedBarriers {
 public:
  void add(Pipe pipe, Stamp stamp, SiteId site);
  // The last one that orders work of `earlier` before the next operation of `later`; 0 if none.
  [[nodiscard]] Stamp latest(Pipe earlier, Pipe later) const {
    return std::max(latest_on(Pipe::All), earlier == later ? latest_on(later) : 0);
  }
  // Adds the lines of those that order the operation at `stamp`, on `earlier`, before it.
  void collect(Pipe earlier, Pipe later, Stamp stamp, std::vector<SiteId>& sites) const;

 private:
  struct Passed {
    Stamp stamp = 0;
    SiteId site = SiteId::None;
  };

  [[nodiscard]] Stamp latest_on(Pipe pipe) const {
    const std::vector<Passed>& passed = by_pipe_[index_of(pipe)];
    return passed.empty() ? 0 : passed.back().stamp;
  }

  std::array<std::vector<Passed>, kPipeCount + 1> by_pipe_;  // each line once, oldest first
};

class BarrierUse {
 public:
  [[nodiscard]] bool needed(SiteId site) const {
    const auto index = static_cast<std::size_t>(site);
    return index < lines_.size() && lines_[index].needed;
  }
  // A barrier of this line has work of its pipe after it. One that has none is never reported.
  void followed_by_work(SiteId site, Pipe pipe);
  // At least one of these lines must stay.
  void require_one_of(std::vector<SiteId>& sites);

  [[nodiscard]] std::vector<SiteId> redundant() const;

 private:
  struct Line {
    bool needed = false;
    bool followed_by_work = false;
    bool drains_all = false;
  };

  Line& line(SiteId site);

  std::vector<Line> lines_;  // by site
  std::set<std::vector<SiteId>> choices_;
};

}  // namespace vusim::checking
