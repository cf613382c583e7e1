#include "tools/plan/search/schedules/schedule_search.h"

#include <algorithm>
#include <map>
#include <set>

#include "sim/chip/figures.h"
#include "tools/plan/code/layout.h"
#include "tools/plan/search/schedules/bank_layout.h"
#include "tools/plan/search/schedules/formula_bound.h"
#include "tools/plan/search/timer.h"

namespace vusim::plan {
namespace {

constexpr std::int64_t kScreenedInstructions = 1200;
// What starting a timing and writing its plan cost, in instructions.
constexpr std::int64_t kTimingOverhead = 600;
constexpr int kFinalists = 6;

double ratio_of(std::int64_t a, std::int64_t b) {
  return static_cast<double>(a) / static_cast<double>(b);
}

Cycles scaled(Cycles cycles, double factor) {
  return Cycles{static_cast<std::int64_t>(static_cast<double>(cycles.count()) * factor)};
}

// Of a plan whose start took `cycles`, if all but its fixed part grows with the instructions.
Cycles in_proportion(Cycles cycles, Cycles fixed, std::int64_t timed, std::int64_t all) {
  return fixed + scaled(cycles - fixed, ratio_of(all, timed));
}

struct Split {
  std::int64_t teams;
  std::int64_t parts;
  Cycles bound;
};

struct Screened {
  Schedule schedule;
  Cycles cycles;
};

class ScheduleSearch {
 public:
  ScheduleSearch(const Task& task, std::int64_t instructions)
      : task_(task),
        frame_(task.frame),
        demand_(demand_of(task)),
        sizes_(task.formula().largest()),
        budget_(instructions) {}

  std::vector<ScheduledPlan> run() {
    for (const Split& split : splits()) {
      // The bound leaves out the collisions that a split with fewer cores would avoid.
      if (!screened_.empty() && (spent_ > budget_ / 2 || split.bound > scaled(quickest_, 1.5)))
        break;
      try_tiles(split);
    }
    std::ranges::stable_sort(screened_, {}, &Screened::cycles);
    return finalists(contenders());
  }

 private:
  // The most promising first.
  [[nodiscard]] std::vector<Split> splits() const {
    const std::int64_t cores = task_.request.cores;
    const std::int64_t grain = frame_.along_rows ? 1 : kFloatLanes;
    const std::int64_t lines = most_groups(frame_, grain);
    const std::int64_t grains =
        ceil_div(frame_.reduced().least, part_grain(task_.formula(), frame_));
    std::set<std::pair<std::int64_t, std::int64_t>> found;
    for (const std::int64_t of_48 : {48, 32, 24, 18, 12, 8, 6, 4, 2, 1}) {
      const std::int64_t used = std::max<std::int64_t>(1, cores * of_48 / 48);
      for (std::int64_t parts = 1; parts < 2 * used; parts *= 2) {
        const std::int64_t most = std::min(lines, std::max<std::int64_t>(1, used / parts));
        const std::int64_t teams = ceil_div(lines, ceil_div(lines, most));
        found.emplace(teams, parts == 1 ? 1 : std::min(used / teams, grains));
      }
    }
    std::vector<Split> list;
    for (const auto& entry : found) {
      const std::int64_t parts = entry.second;
      const double share =
          ratio_of(ceil_div(lines, entry.first), lines) / static_cast<double>(parts);
      const Cycles meeting =
          task_.request.chip.figures().scalar.sync_all.value * task_.graph.levels();
      list.push_back(
          {entry.first, parts,
           formula_bound(demand_, task_.request, share) + (parts > 1 ? meeting : Cycles{0})});
    }
    std::ranges::stable_sort(list, {}, [](const Split& split) {
      return std::tuple(split.bound, split.parts, -split.teams);
    });
    return list;
  }

  // `total` in as few equal pieces as `most` allows, each a multiple of `grain` if it can be.
  static std::int64_t balanced(std::int64_t total, std::int64_t most, std::int64_t grain) {
    if (most >= total) return total;
    if (most < grain) return most;
    return align_up(ceil_div(total, ceil_div(total, most / grain * grain)), grain);
  }

  [[nodiscard]] std::int64_t grain_for(bool columns, std::int64_t most) const {
    if (!columns) return task_.request.from == Space::Ub ? row_grain(task_.formula()) : 1;
    constexpr std::int64_t kLongRow = 1024;
    return most >= kLongRow      ? 4 * kFloatLanes
           : most >= kFloatLanes ? kFloatLanes
                                 : row_grain(task_.formula());
  }

  // The largest value of `field` up to `most` with which the schedule fits; 0 if there is none.
  std::int64_t largest_fit(Schedule schedule, std::int64_t Schedule::*field, std::int64_t most,
                           std::int64_t grain) {
    const std::int64_t teams = schedule.teams;
    const auto fits = [&](std::int64_t value) {
      schedule.*field = value;
      schedule.teams = std::min(teams, most_groups(frame_, schedule.results));
      spent_ += kTimingOverhead / 4;
      return tiled_plan(task_, schedule).has_value();
    };
    if (fits(most)) return most;
    std::int64_t low = 0;
    std::int64_t high = ceil_div(std::min(most, kUbBytes.count() / 4), grain);
    while ((high - low) > std::max<std::int64_t>(1, low / 16)) {
      const std::int64_t middle = (low + high) / 2;
      (fits(middle * grain) ? low : high) = middle;
    }
    return low * grain;
  }

  void try_tiles(const Split& split) {
    const std::int64_t part = longest_part(task_.formula(), frame_, split.parts);
    const std::int64_t teams_per_batch =
        std::max<std::int64_t>(1, split.teams / frame_.most_batches());
    std::int64_t share = ceil_div(frame_.kept().most, teams_per_batch);
    if (!frame_.along_rows) share = std::min(frame_.kept().most, align_up(share, kFloatLanes));
    const bool meets = split.parts > 1 && task_.graph.levels() > 0;
    for (const auto& slots : {std::pair(2, 2), std::pair(2, 1), std::pair(1, 1)}) {
      const Schedule base{split.teams, split.parts, share, part, slots.first, slots.second};
      if (meets) {
        Schedule whole = base;
        whole.teams = most_groups(frame_, share);
        if (whole.teams * whole.parts > task_.request.cores) return;
        screen(whole);
        try_chunks(whole);
      } else {
        try_groups(base, share);
      }
      if (task_.request.from == Space::Ub) return;
    }
  }

  void try_groups(Schedule schedule, std::int64_t share) {
    const bool columns = !frame_.along_rows;
    const std::int64_t part = schedule.chunk;
    const std::int64_t least = grain_for(columns, 0);
    std::int64_t fit = largest_fit(schedule, &Schedule::results, share, least);
    if (fit == 0 && !columns)
      fit = largest_fit(schedule, &Schedule::results, std::min(share, least), 1);
    for (std::int64_t most = fit; most >= std::max<std::int64_t>(1, fit / 4); most /= 2) {
      schedule.results = balanced(share, most, grain_for(columns, most));
      if (columns && schedule.results < share) schedule.results = align_up(schedule.results, least);
      screen(schedule);
    }
    // Chunks also let the loads of a core's only group overlap with its arithmetic.
    constexpr std::int64_t kAmple = 4;
    if (fit > 0 && ceil_div(share, fit) > kAmple && (!columns || fit >= kAmple * kFloatLanes))
      return;
    constexpr std::array<std::int64_t, 3> kRows{1, 2, 4};
    constexpr std::array<std::int64_t, 3> kColumns{256, 768, 1792};
    for (const std::int64_t most : columns ? kColumns : kRows) {
      schedule.results = balanced(share, most * (columns ? 1 : least), grain_for(columns, most));
      schedule.chunk = part;
      try_chunks(schedule);
      if (most >= share) break;
    }
    if (!screened_.empty()) return;
    schedule.results = std::min(share, columns ? least : 1);
    try_chunks(schedule);
  }

  void try_chunks(Schedule schedule) {
    const std::int64_t part = schedule.chunk;
    const std::int64_t least =
        frame_.along_rows || task_.request.from == Space::Ub ? row_grain(task_.formula()) : 1;
    if (part <= least) return;
    const std::int64_t fit =
        largest_fit(schedule, &Schedule::chunk, align_up(ceil_div(part, 2), least), least);
    for (std::int64_t most = fit; most >= std::max(least, fit / 2); most /= 2) {
      schedule.chunk = balanced(part, align_up(most, least), grain_for(frame_.along_rows, most));
      screen(schedule);
    }
  }

  // With the share of the links that one of so many cores gets.
  const Chip& chip_for_one_of(std::int64_t cores) {
    const auto known = shares_.find(cores);
    if (known != shares_.end()) return known->second;
    Chip chip = task_.request.chip;
    for (const std::string_view key : {"gm.bandwidth", "l2.bandwidth"}) {
      const ChipParameter& link = *task_.request.chip.find(key);
      chip = *chip.with(key, std::max(range_of(link).min, link.value / static_cast<double>(cores)));
    }
    return shares_.emplace(cores, chip).first->second;
  }

  void screen(Schedule schedule) {
    schedule.teams = std::min(schedule.teams, most_groups(frame_, schedule.results));
    constexpr double kMebibyte = 1024.0 * 1024;
    const bool reads_once = schedule.chunk >= longest_part(task_.formula(), frame_, schedule.parts);
    schedule.bypass =
        reads_once && demand_.written > demand_.read / 8 &&
        demand_.read + demand_.written > task_.request.chip.figures().l2.size.value * kMebibyte;
    if (!tried_.insert(schedule).second) return;
    const std::optional<Plan> plan = tiled_plan(task_, schedule);
    if (!plan) return;
    Plan start = plan->shortened(sizes_, kScreenedInstructions);
    start.cores = 1;
    const std::int64_t timed = start.instructions(sizes_);
    spent_ += kTimingOverhead + timed;
    const std::optional<Timing> timing = time_plan(start, chip_for_one_of(plan->cores), sizes_);
    if (!timing) return;
    const Cycles cycles = in_proportion(timing->cycles, fixed_cycles(task_.request), timed,
                                        plan->instructions(sizes_) / plan->cores);
    screened_.push_back({schedule, cycles});
    quickest_ = std::min(quickest_, cycles);
  }

  // Timed on all cores, in the order of their screening. A split's best goes ahead of the seconds.
  std::vector<ScheduledPlan> contenders() {
    std::map<std::tuple<std::int64_t, std::int64_t, bool>, int> seen;
    std::vector<std::pair<Cycles, const Screened*>> order;
    for (const Screened& next : screened_) {
      const Schedule& schedule = next.schedule;
      const bool streams = schedule.chunk < longest_part(task_.formula(), frame_, schedule.parts);
      const int rank = seen[{schedule.teams, schedule.parts, streams}]++;
      constexpr double kHandicap = 0.03;
      order.emplace_back(scaled(next.cycles, 1 + kHandicap * rank), &next);
    }
    std::ranges::stable_sort(order, {}, &std::pair<Cycles, const Screened*>::first);
    std::vector<ScheduledPlan> timed;
    std::set<std::string> names;
    Cycles best{INT64_MAX / 2};
    for (const auto& entry : order) {
      Plan plan = tiled_plan(task_, entry.second->schedule).value();
      const bool first_of_name = names.insert(plan.name).second;
      if (!first_of_name && (entry.second->cycles > scaled(best, 1.1) || spent_ > budget_))
        continue;
      if (!time(plan)) continue;
      best = std::min(best, plan.cycles);
      timed.push_back({entry.second->schedule, std::move(plan)});
    }
    sort_by_cycles(timed);
    return timed;
  }

  bool time(Plan& plan) {
    const std::int64_t most = budget_ / 16;
    spent_ += kTimingOverhead + std::min(plan.instructions(sizes_), most * 3 / 2);
    return measure(plan, task_.request, sizes_, most);
  }

  static void sort_by_cycles(std::vector<ScheduledPlan>& plans) {
    std::ranges::stable_sort(plans, {}, [](const ScheduledPlan& next) { return next.plan.cycles; });
  }

  // Wider rows cost room and work, but spare the conflicts with an operand that all rows share.
  void try_aligned_rows(std::vector<ScheduledPlan>& timed) {
    Schedule schedule = timed.front().schedule;
    schedule.aligned_rows = true;
    std::optional<Plan> plan = tiled_plan(task_, schedule);
    if (plan && time(*plan)) timed.push_back({schedule, std::move(*plan)});
    sort_by_cycles(timed);
  }

  // Only the best few get a search for their addresses.
  std::vector<ScheduledPlan> finalists(std::vector<ScheduledPlan> timed) {
    if (!timed.empty() && task_.request.from == Space::Gm) try_aligned_rows(timed);
    for (ScheduledPlan& next :
         std::span(timed).first(std::min<std::size_t>(timed.size(), kFinalists))) {
      Plan spread = next.plan;
      spread_over_banks(spread, task_);
      if (time(spread) && spread.cycles <= next.plan.cycles) next.plan = std::move(spread);
    }
    sort_by_cycles(timed);
    std::set<std::string> names;
    std::erase_if(timed,
                  [&](const ScheduledPlan& next) { return !names.insert(next.plan.name).second; });
    return timed;
  }

  const Task& task_;
  const Frame& frame_;
  Demand demand_;
  Variables sizes_;
  std::int64_t budget_;
  std::int64_t spent_ = 0;
  std::set<Schedule> tried_;
  std::vector<Screened> screened_;
  Cycles quickest_{INT64_MAX / 2};
  std::map<std::int64_t, Chip> shares_;
};

}  // namespace

bool measure(Plan& plan, const PlanRequest& request, const Variables& sizes, std::int64_t most) {
  const std::int64_t all = plan.instructions(sizes);
  const std::int64_t each = std::max(most / plan.cores, kScreenedInstructions / 2);
  const Plan longer = all > most * 3 / 2 ? plan.shortened(sizes, each) : plan;
  const std::int64_t timed = longer.instructions(sizes);
  const std::optional<Timing> late = time_plan(longer, request.chip, sizes);
  if (!late) return false;
  plan.cycles = late->cycles;
  plan.extrapolated = timed < all;
  if (!plan.extrapolated) return true;
  // The rate between two lengths is that of a full cache and full pipes.
  const Plan shorter = plan.shortened(sizes, each / 2);
  const std::int64_t more = timed - shorter.instructions(sizes);
  const std::optional<Timing> early =
      more > timed / 4 ? time_plan(shorter, request.chip, sizes) : std::nullopt;
  plan.cycles =
      early ? late->cycles + scaled(late->cycles - early->cycles, ratio_of(all - timed, more))
            : in_proportion(late->cycles, fixed_cycles(request), timed, all);
  return true;
}

std::vector<ScheduledPlan> search_schedules(const Task& task, std::int64_t instructions) {
  return ScheduleSearch(task, instructions).run();
}

}  // namespace vusim::plan
