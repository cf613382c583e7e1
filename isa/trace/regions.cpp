#include "isa/trace/regions.h"

#include <map>

namespace vusim {

Regions::Regions(const Trace& trace) : trace_(trace) {
  const std::size_t sites = trace.sites ? trace.sites->size() : 0;
  std::vector<bool> entered(sites);
  for (const Frame& frame : trace.frames) {
    if (frame.value == Frame::kRegionEntry) entered[static_cast<std::size_t>(frame.site)] = true;
  }

  std::map<std::string_view, RegionIndex> known;
  const auto index_of_name = [&](const std::string& name) {
    const auto [entry, is_new] = known.try_emplace(name, static_cast<RegionIndex>(names_.size()));
    if (is_new) names_.push_back(name);
    return entry->second;
  };
  functions_.assign(sites, kNone);
  for (std::size_t index = 0; index < sites; ++index) {
    const Site& site = trace[static_cast<SiteId>(index)];
    if (!site.function.empty()) functions_[index] = index_of_name(site.function);
    if (!entered[index]) continue;
    entries_.resize(sites, kNone);
    entries_[index] = index_of_name(site.label);
  }
}

}  // namespace vusim
