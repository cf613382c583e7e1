#include "tools/plan/search/sensitivity.h"

#include <cmath>
#include <set>

#include "tools/plan/search/timer.h"

namespace vusim::plan {
namespace {

// A rival must win by one part in this many to be worth a word.
constexpr std::int64_t kNotableGain = 100;

std::optional<Sensitivity> upset(const std::vector<ProvedPlan>& candidates, const Chip& chip,
                                 const ChipParameter& parameter, double value) {
  const Expected<Chip> changed = chip.with(parameter.key, value);
  if (!changed || value == parameter.value) return std::nullopt;
  const Cycles ours = time_plan(candidates.front().plan, *changed).value().cycles;
  Sensitivity best{parameter.key, parameter.value, value, {}, ours - ours / kNotableGain, ours};
  for (const ProvedPlan& rival : std::span(candidates).subspan(1)) {
    const Cycles cycles = time_plan(rival.plan, *changed).value().cycles;
    if (cycles >= best.winner_cycles) continue;
    best.winner = rival.plan.name;
    best.winner_cycles = cycles;
  }
  if (best.winner.empty()) return std::nullopt;
  return best;
}

}  // namespace

std::vector<Sensitivity> find_sensitivities(const std::vector<ProvedPlan>& candidates,
                                            const Chip& chip) {
  std::set<std::size_t> assumptions;
  for (const ProvedPlan& candidate : candidates) {
    const Timing timing = time_plan(candidate.plan, chip).value();
    assumptions.insert(timing.assumptions.begin(), timing.assumptions.end());
  }
  std::vector<Sensitivity> found;
  for (const std::size_t index : assumptions) {
    const ChipParameter& parameter = chip.parameters()[index];
    if (parameter.value == 0) continue;  // it stands for "no limit"
    for (const double value : {std::ceil(parameter.value / 2), parameter.value * 2, 1.0}) {
      if (std::optional<Sensitivity> change = upset(candidates, chip, parameter, value)) {
        found.push_back(std::move(*change));
        break;
      }
    }
  }
  return found;
}

}  // namespace vusim::plan
