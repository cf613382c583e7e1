#include "sim/check/ordering/barrier_use.h"

#include <algorithm>
#include <map>

namespace vusim::checking {
namespace {

// Bounds the work per dependence. Forgetting a line only makes a later one needed in its place.
constexpr std::size_t kRememberedLines = 32;

}  // namespace

void PassedBarriers::add(Pipe pipe, Stamp stamp, SiteId site) {
  std::vector<Passed>& passed = by_pipe_[index_of(pipe)];
  std::erase_if(passed, [site](const Passed& each) { return each.site == site; });
  if (passed.size() == kRememberedLines) passed.erase(passed.begin());
  passed.push_back({stamp, site});
}

void PassedBarriers::collect(Pipe earlier, Pipe later, Stamp stamp,
                             std::vector<SiteId>& sites) const {
  const auto collect_on = [&](Pipe pipe) {
    for (const Passed& passed : by_pipe_[index_of(pipe)]) {
      if (passed.stamp > stamp) sites.push_back(passed.site);
    }
  };
  collect_on(Pipe::All);
  if (earlier == later) collect_on(later);
}

void BarrierUse::followed_by_work(SiteId site, Pipe pipe) {
  line(site).followed_by_work = true;
  line(site).drains_all |= pipe == Pipe::All;
}

void BarrierUse::require_one_of(std::vector<SiteId>& sites) {
  if (std::any_of(sites.begin(), sites.end(), [&](SiteId site) { return needed(site); })) return;
  std::sort(sites.begin(), sites.end());
  sites.erase(std::unique(sites.begin(), sites.end()), sites.end());
  if (sites.size() == 1) {
    line(sites.front()).needed = true;
  } else {
    choices_.insert(sites);
  }
}

std::vector<SiteId> BarrierUse::redundant() const {
  std::vector<std::size_t> lines_left;  // by choice
  std::map<SiteId, std::vector<std::size_t>> choices_of;
  for (const std::vector<SiteId>& choice : choices_) {
    for (const SiteId site : choice) choices_of[site].push_back(lines_left.size());
    lines_left.push_back(choice.size());
  }

  // Of two lines that cover each other, the dearer goes; of two alike, the later.
  std::vector<SiteId> redundant;
  for (const bool drains_all : {true, false}) {
    for (std::size_t index = lines_.size(); index-- > 0;) {
      const Line& each = lines_[index];
      if (each.needed || !each.followed_by_work || each.drains_all != drains_all) continue;
      const auto site = static_cast<SiteId>(index);
      const std::vector<std::size_t>& choices = choices_of[site];
      const auto has_no_other = [&](std::size_t choice) { return lines_left[choice] == 1; };
      if (std::any_of(choices.begin(), choices.end(), has_no_other)) continue;
      for (const std::size_t choice : choices) --lines_left[choice];
      redundant.push_back(site);
    }
  }
  std::sort(redundant.begin(), redundant.end());
  return redundant;
}

BarrierUse::Line& BarrierUse::line(SiteId site) {
  const auto index = static_cast<std::size_t>(site);
  if (index >= lines_.size()) lines_.resize(index + 1);
  return lines_[index];
}

}  // namespace vusim::checking
