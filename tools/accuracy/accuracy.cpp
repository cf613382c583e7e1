#include "tools/accuracy/accuracy.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "tools/accuracy/suite.h"

namespace vusim {
namespace {

constexpr std::array<std::string_view, 3> kOriginLabels{
    "timed on a device", "device or simulator, not stated", "points on regression lines"};
constexpr std::array<std::string_view, 4> kUseLabels{
    "used to fit parameters", "not fitted, but known in design", "held out", "use not stated"};

struct Category {
  std::string_view name;  // empty for a case that belongs to none
  std::string_view label;
};

using Categorise = std::function<Category(const Measurement&)>;

// In order of first appearance.
std::vector<AccuracySummary> summarise(const std::vector<AccuracyCase>& cases,
                                       const Categorise& categorise) {
  std::vector<AccuracySummary> summaries;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Category category = categorise(cases[index].measured);
    if (category.name.empty()) continue;
    auto summary = std::ranges::find(summaries, category.name, &AccuracySummary::name);
    if (summary == summaries.end()) {
      summary =
          summaries.insert(summary, {std::string(category.name), std::string(category.label)});
    }
    summary->cases.push_back(index);
  }
  for (AccuracySummary& summary : summaries) {
    std::vector<double> model;
    std::vector<double> baseline;
    for (const std::size_t index : summary.cases) {
      model.push_back(cases[index].error());
      baseline.push_back(cases[index].baseline_error());
    }
    summary.model = error_stats(model);
    summary.baseline = error_stats(baseline);
  }
  return summaries;
}

std::vector<AccuracySummary> totals_of(const std::vector<AccuracyCase>& cases) {
  std::vector<AccuracySummary> totals = summarise(cases, [](const Measurement& /*row*/) {
    return Category{"all", "all"};
  });
  const std::vector<AccuracySummary> trusted = summarise(cases, [](const Measurement& row) {
    return row.judge == Judge::ByCycles
               ? Category{"judged-by-cycles", "all but those judged by order"}
               : Category{};
  });
  if (!trusted.empty() && trusted.front().cases.size() < cases.size()) {
    totals.push_back(trusted.front());
  }
  return totals;
}

Contest contest_of(const std::vector<AccuracyCase>& cases, AccuracySummary rivals) {
  std::ranges::stable_sort(rivals.cases, {},
                           [&](std::size_t index) { return cases[index].measured.cycles; });
  Contest contest{.name = rivals.name};
  const AccuracyCase& winner = cases[rivals.cases.front()];
  for (const std::size_t index : rivals.cases) {
    const AccuracyCase& slower = cases[index];
    for (const Contest::Entry& entry : contest.entries) {
      const AccuracyCase& faster = cases[entry.index];
      if (faster.measured.cycles == slower.measured.cycles) continue;
      ++contest.pairs;
      if (faster.modelled < slower.modelled) ++contest.pairs_in_order;
    }
    contest.entries.push_back({index, slower.measured.cycles / winner.measured.cycles,
                               slower.modelled / winner.modelled});
  }
  return contest;
}

AccuracyCase case_of(Suite& suite, std::size_t row, const Chip& chip) {
  AccuracyCase found{suite.rows()[row], suite.modelled(row, chip), suite.baseline(row, chip)};
  if (pipe_of(found.measured.metric)) return found;
  const Estimate& estimate = suite.estimate(row, chip);
  const Cycles excess{
      std::llround((found.measured.cycles - found.modelled) * found.measured.passes)};
  found.within_range =
      estimate.low() <= estimate.cycles + excess && estimate.cycles + excess <= estimate.high();
  return found;
}

}  // namespace

ErrorStats error_stats(const std::vector<double>& errors) {
  ErrorStats stats;
  for (const double error : errors) {
    stats.mean += std::abs(error) / static_cast<double>(errors.size());
    stats.worst = std::max(stats.worst, std::abs(error));
  }
  return stats;
}

Accuracy score(Suite& suite, const Chip& chip) {
  Accuracy accuracy{.chip = chip.name(),
                    .table = suite.table_path(),
                    .left_out = suite.ids_left_out(),
                    .unknown_chips = {suite.unknown_chips().begin(), suite.unknown_chips().end()},
                    .ignored_columns = suite.ignored_columns()};
  std::vector<AccuracyCase>& cases = accuracy.cases;
  for (std::size_t row = 0; row < suite.rows().size(); ++row) {
    cases.push_back(case_of(suite, row, chip));
  }
  accuracy.groups = summarise(cases, [](const Measurement& row) {
    return Category{row.group, row.group};
  });
  accuracy.origins = summarise(cases, [](const Measurement& row) {
    return Category{name_of(row.origin), kOriginLabels[static_cast<std::size_t>(row.origin)]};
  });
  accuracy.uses = summarise(cases, [](const Measurement& row) {
    return Category{name_of(row.use), kUseLabels[static_cast<std::size_t>(row.use)]};
  });
  accuracy.totals = totals_of(cases);
  const auto by_contest = [](const Measurement& row) { return Category{row.contest, row.contest}; };
  for (const AccuracySummary& rivals : summarise(cases, by_contest)) {
    if (rivals.cases.size() > 1) accuracy.contests.push_back(contest_of(cases, rivals));
  }
  return accuracy;
}

}  // namespace vusim
