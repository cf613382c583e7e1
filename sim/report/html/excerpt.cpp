#include "sim/report/html/excerpt.h"

#include <algorithm>
#include <map>
#include <set>

namespace vusim::html {
namespace {

// With these, and the budgets in run_data.cpp, a page stays under 10 MB.
constexpr std::size_t kMostOpsOnPage = 5'000;
constexpr std::size_t kMostLinesOnPage = 2'000;

// The last block on the core that finishes last.
CoreIndex deciding_core(const Timing& timing) {
  const std::vector<Interval>& lane = timing.timeline->lanes[timing.last_core][index_of(Pipe::S)];
  return lane.empty() ? 0 : lane.back().op.core;
}

// The deciding core comes first and gets half of the budget, as readers start there.
std::set<OpRef> ends_and_first_executions(const Result& result, std::size_t budget) {
  const Trace& trace = result.program.trace;
  const std::size_t cores = trace.cores.size();
  const std::size_t most_firsts = budget / 8;
  std::set<OpRef> chosen;
  std::vector<bool> seen(trace.sites->size());
  std::size_t firsts = 0;
  for (std::size_t turn = 0; turn < cores; ++turn) {
    const auto core = static_cast<CoreIndex>((deciding_core(result.timing) + turn) % cores);
    const std::size_t size = trace.cores[core].size();
    const std::size_t share =
        (budget - most_firsts) / (cores == 1 ? 1 : 2) / (turn == 0 ? 1 : cores - 1);
    const std::size_t tail = share / 4;
    for (std::uint32_t index = 0; index < size; ++index) {
      const auto site = static_cast<std::size_t>(trace.cores[core][index].site);
      const bool is_first = site < seen.size() && !seen[site];
      if (is_first) seen[site] = true;
      const bool at_an_end = index < share - tail || index + tail >= size;
      if (at_an_end || (is_first && firsts++ < most_firsts)) chosen.insert({core, index});
    }
  }
  return chosen;
}

// Those of findings and of the operations shown come first, then the costliest.
std::vector<SiteId> most_telling(const Result& result, const std::vector<OpRef>& ops,
                                 std::vector<SiteId> sites, std::size_t budget) {
  const Trace& trace = result.program.trace;
  std::set<std::pair<std::string_view, int>> found;
  for (const Diagnostic& finding : result.diagnostics) {
    found.insert({finding.place.file, finding.place.line});
  }
  std::vector<bool> shown(trace.sites->size());
  for (const OpRef op : ops) {
    if (trace[op].site != SiteId::None) shown[static_cast<std::size_t>(trace[op].site)] = true;
  }
  const auto interest = [&](SiteId id) {
    const auto index = static_cast<std::size_t>(id);
    const CycleSplit split =
        index < result.timing.sites.size() ? result.timing.sites[index].split : CycleSplit{};
    return std::tuple<bool, bool, Cycles>(found.contains({trace[id].file, trace[id].line}),
                                          shown[index], split.working + split.stalled());
  };
  std::ranges::stable_sort(sites, std::greater{}, interest);
  sites.resize(budget);
  return sites;
}

}  // namespace

Excerpt::Excerpt(const Result& result, int sharing) {
  if (result.ran) choose_ops(result, kMostOpsOnPage / sharing);
  choose_sites(result, kMostLinesOnPage / sharing);
}

void Excerpt::choose_ops(const Result& result, std::size_t budget) {
  const Trace& trace = result.program.trace;
  has_all_ops_ = result.instructions <= static_cast<std::int64_t>(budget);
  const std::set<OpRef> chosen =
      has_all_ops_ ? std::set<OpRef>() : ends_and_first_executions(result, budget);
  for (const OpList& ops : trace.cores) op_places_.emplace_back(ops.size(), kLeftOut);
  const auto keep = [&](OpRef op) {
    if (trace[op].opcode == Opcode::Discard || is_launch_boundary(trace[op])) return;
    op_places_[op.core][op.index] = static_cast<std::uint32_t>(ops_.size());
    ops_.push_back(op);
  };
  for (const OpRef op : chosen) keep(op);
  for (CoreIndex core = 0; has_all_ops_ && core < trace.cores.size(); ++core) {
    for (std::uint32_t index = 0; index < trace.cores[core].size(); ++index) keep({core, index});
  }
}

void Excerpt::choose_sites(const Result& result, std::size_t budget) {
  const SiteTable& table = *result.program.trace.sites;
  std::map<std::string_view, std::size_t> file_order;
  for (std::size_t index = 0; index < table.size(); ++index) {
    const auto id = static_cast<SiteId>(index);
    file_order.emplace(table[id].file, file_order.size());
    if (table[id].line > 0) sites_.push_back(id);
  }
  has_all_sites_ = sites_.size() <= budget;
  if (!has_all_sites_) sites_ = most_telling(result, ops_, std::move(sites_), budget);
  std::ranges::stable_sort(sites_, {}, [&](SiteId id) {
    return std::pair(file_order.at(table[id].file), table[id].line);
  });
  site_places_.assign(table.size(), kLeftOut);
  for (std::uint32_t place = 0; place < sites_.size(); ++place) {
    site_places_[static_cast<std::size_t>(sites_[place])] = place;
  }
}

std::optional<std::size_t> Excerpt::place_of(OpRef op) const {
  const std::uint32_t place = op_places_[op.core][op.index];
  if (place == kLeftOut) return std::nullopt;
  return place;
}

std::optional<std::size_t> Excerpt::place_of(SiteId site) const {
  const auto index = static_cast<std::size_t>(site);
  if (index >= site_places_.size() || site_places_[index] == kLeftOut) return std::nullopt;
  return site_places_[index];
}

}  // namespace vusim::html
