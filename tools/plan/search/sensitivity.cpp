#include "tools/plan/search/sensitivity.h"

#include <cmath>
#include <set>

#include "sim/chip/pace.h"
#include "tools/plan/search/timer.h"

namespace vusim::plan {
namespace {

// A rival must win by one part in this many to be worth a word.
constexpr std::int64_t kNotableUpset = 100;
// A smaller gain is not worth one if it shrinks.
constexpr double kNotableGain = 1.05;

// Half and twice, as in a run's uncertainty. But a block reduction has one of two documented
// rates, and what is assumed is only which of them a partial repeat gets.
std::array<double, 2> plausible_ends(const Chip& chip, std::size_t index) {
  const ChipFigures::Rate& rate = chip.figures().rate;
  if (index == rate.block_reduce_f32_partial.parameter) {
    return {rate_of(Opcode::BlockReduceSum, chip.figures()).value, rate.block_reduce_f16.value};
  }
  const double value = chip.parameters()[index].value;
  return {std::ceil(value / 2), value * 2};
}

struct Rival {
  std::string name;
  const Plan* plan;
  bool is_headline;  // the gain over it is what a reader takes away
};

std::vector<Rival> rivals_of(const PlanAnswer& answer) {
  std::vector<Rival> rivals;
  for (const ProvedPlan& next : std::span(answer.candidates).subspan(1)) {
    rivals.push_back({next.plan.name, &next.plan, rivals.empty()});
  }
  if (answer.vendor) rivals.push_back({"the vendor's rule", &answer.vendor->plan, true});
  return rivals;
}

// True if a rival then wins.
bool try_value(PlanAnswer& answer, const std::vector<Rival>& rivals, const ChipParameter& parameter,
               double value) {
  const Expected<Chip> changed = answer.request.chip.with(parameter.key, value);
  if (!changed || value == parameter.value) return false;
  const Plan& winner = answer.winner().plan;
  const Cycles ours = time_plan(winner, *changed).value().cycles;
  Sensitivity best{parameter.key, parameter.value, value, {}, ours - ours / kNotableUpset, ours};
  std::vector<Sensitivity> shaky;
  for (const Rival& rival : rivals) {
    const Cycles cycles = time_plan(*rival.plan, *changed).value().cycles;
    const Sensitivity change{parameter.key, parameter.value, value, rival.name, cycles, ours};
    if (cycles < best.rival_cycles) best = change;
    const double gain = cycle_ratio(rival.plan->cycles, winner.cycles);
    if (rival.is_headline && gain >= kNotableGain &&
        cycle_ratio(cycles, ours) - 1 <= (gain - 1) / 2) {
      shaky.push_back(change);
    }
  }
  for (const Sensitivity& change : shaky) {
    if (change.rival != best.rival) answer.shaky_gains.push_back(change);
  }
  if (!best.rival.empty()) answer.sensitivities.push_back(best);
  return !best.rival.empty();
}

}  // namespace

void add_sensitivities(PlanAnswer& answer) {
  const Chip& chip = answer.request.chip;
  const std::vector<Rival> rivals = rivals_of(answer);
  if (rivals.empty()) return;
  std::set<std::size_t> assumptions;
  const auto note_assumptions = [&](const Plan& plan) {
    const Timing timing = time_plan(plan, chip).value();
    assumptions.insert(timing.assumptions.begin(), timing.assumptions.end());
  };
  note_assumptions(answer.winner().plan);
  for (const Rival& rival : rivals) note_assumptions(*rival.plan);
  for (const std::size_t index : assumptions) {
    const ChipParameter& parameter = chip.parameters()[index];
    if (parameter.value == 0) continue;  // it stands for "no limit"
    for (const double value : plausible_ends(chip, index)) {
      if (try_value(answer, rivals, parameter, value)) break;
    }
  }
}

}  // namespace vusim::plan
