#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/report/comparison_report.h"
#include "sim/report/phrases.h"

namespace vusim {
namespace {

constexpr std::size_t kMostPointsShown = 64;
constexpr std::size_t kMostCrossoversShown = 40;

std::string sweep_title(const Comparison& comparison) {
  std::vector<std::string> swept;
  Params fixed;
  for (const Axis& axis : comparison.axes) {
    if (axis.values.size() == 1) {
      fixed.push_back({axis.name, axis.values.front()});
    } else {
      swept.push_back(axis.name);
    }
  }
  return wrap(fmt::format("{} on {}{}{} at {} of {}; cycles are modelled",
                          counted(std::ssize(comparison.programs), "program"), comparison.chip,
                          fixed.empty() ? "" : " with ", params_text(fixed),
                          counted(std::ssize(comparison.points), "point"), join(swept, " and ")));
}

Cell standing_cell(const Standing& run, bool best) {
  if (run.ok()) return {grouped(run.cycles), best ? Tone::Good : Tone::Plain};
  if (run.status == Standing::Status::Skipped) return {"skipped", Tone::Faint};
  return {"WRONG", Tone::Bad};
}

Cell winner_cell(const Comparison& comparison, const ComparisonPoint& point) {
  if (!point.best()) return {"none", Tone::Faint};
  return comparison.labels[*point.best()] + (point.too_close() ? " ~" : "");
}

// Every point of a short sweep; of a long one, evenly spaced points that include both ends.
std::vector<std::size_t> points_to_show(const Comparison& comparison) {
  std::vector<std::size_t> all;
  for (const auto& series : comparison.series) all.insert(all.end(), series.begin(), series.end());
  if (all.size() <= kMostPointsShown) return all;
  constexpr std::size_t kSteps = 16;
  std::vector<std::size_t> sample;
  for (std::size_t step = 0; step <= kSteps; ++step) {
    sample.push_back(all[step * (all.size() - 1) / kSteps]);
  }
  return sample;
}

std::string points_section(const Comparison& comparison, const Style& style) {
  std::vector<std::size_t> swept_axes;
  std::vector<Column> columns;
  for (std::size_t axis = 0; axis < comparison.axes.size(); ++axis) {
    if (comparison.axes[axis].values.size() == 1) continue;
    swept_axes.push_back(axis);
    columns.push_back({comparison.axes[axis].name, Align::Right});
  }
  for (const std::string& label : comparison.labels) columns.push_back({label, Align::Right});
  columns.push_back({"best"});
  Table table(columns);
  const std::vector<std::size_t> shown = points_to_show(comparison);
  for (const std::size_t index : shown) {
    const ComparisonPoint& point = comparison.points[index];
    std::vector<Cell> cells;
    for (const std::size_t axis : swept_axes)
      cells.emplace_back(to_string(point.params[axis].value));
    for (std::size_t program = 0; program < point.runs.size(); ++program) {
      cells.push_back(standing_cell(point.runs[program], point.best() == program));
    }
    cells.push_back(winner_cell(comparison, point));
    table.add_row(std::move(cells));
  }
  const std::string title =
      shown.size() == comparison.points.size()
          ? "Cycles"
          : fmt::format("Cycles at {} of the points; --csv FILE has them all", shown.size());
  return heading(title, style) + table.text(style);
}

// "between N=512 and N=576", after the other swept parameters.
std::string crossover_place(const Comparison& comparison, const Crossover& crossover) {
  const Params& before = comparison.points[crossover.before].params;
  const Params& after = comparison.points[crossover.after].params;
  std::string text;
  for (std::size_t axis = 0; axis < comparison.axes.size(); ++axis) {
    if (axis == comparison.main_axis || comparison.axes[axis].values.size() == 1) continue;
    text += params_text({before[axis]}) + ", ";
  }
  return fmt::format("{}between {} and {}", text, params_text({before[comparison.main_axis]}),
                     params_text({after[comparison.main_axis]}));
}

std::string crossovers_section(const Comparison& comparison, const Style& style) {
  if (comparison.programs.size() < 2) return {};
  const std::vector<Crossover>& crossovers = comparison.crossovers;
  if (crossovers.empty()) {
    return '\n' + wrap(fmt::format("No crossover: the winner does not change with {}.",
                                   comparison.axes[comparison.main_axis].name));
  }
  Table table({{}, {}, {}, {}, {}});
  for (std::size_t index = 0; index < std::min(crossovers.size(), kMostCrossoversShown); ++index) {
    const ComparisonPoint& before = comparison.points[crossovers[index].before];
    const ComparisonPoint& after = comparison.points[crossovers[index].after];
    const bool forced = !after.runs[*before.best()].ok() || !before.runs[*after.best()].ok();
    table.add_row({crossover_place(comparison, crossovers[index]),
                   winner_cell(comparison, before),
                   "->",
                   winner_cell(comparison, after),
                   {forced ? "(one of them drops out)" : "", Tone::Faint}});
  }
  const std::string title =
      crossovers.size() <= kMostCrossoversShown
          ? "Crossover points"
          : fmt::format("Crossover points: the first {} of {}; --json has them all",
                        kMostCrossoversShown, grouped(std::ssize(crossovers)));
  return heading(title, style) + table.text(style);
}

struct ProgramTally {
  std::int64_t wins = 0;
  std::int64_t wrong = 0;
  std::int64_t skipped = 0;
  std::string_view combination;  // at the last point that it won, or else that it ran
};

ProgramTally tally_of(const Comparison& comparison, std::size_t program) {
  ProgramTally tally;
  for (const ComparisonPoint& point : comparison.points) {
    const Standing& run = point.runs[program];
    const bool won = point.best() == program;
    if (run.timed() && (won || tally.wins == 0)) tally.combination = run.combination;
    if (won) ++tally.wins;
    if (!run.ok()) ++(run.status == Standing::Status::Skipped ? tally.skipped : tally.wrong);
  }
  return tally;
}

std::string programs_section(const Comparison& comparison, const Style& style) {
  Table table({{"program"},
               {"wins", Align::Right},
               {"wrong", Align::Right},
               {"skipped", Align::Right},
               {.heading = "instructions, at its last win or run", .elastic = true}});
  for (std::size_t program = 0; program < comparison.programs.size(); ++program) {
    const ProgramTally tally = tally_of(comparison, program);
    table.add_row({comparison.labels[program],
                   grouped(tally.wins),
                   {grouped(tally.wrong), tally.wrong > 0 ? Tone::Bad : Tone::Plain},
                   grouped(tally.skipped),
                   std::string(tally.combination)});
  }
  return heading("Programs", style) + table.text(style);
}

}  // namespace

std::vector<std::string> sweep_remarks(const Comparison& comparison) {
  std::map<std::string_view, std::int64_t> right_runs;  // by what checked them
  std::int64_t skipped = 0;
  std::int64_t close = 0;
  for (const ComparisonPoint& point : comparison.points) {
    if (point.too_close()) ++close;
    for (const Standing& run : point.runs) {
      if (run.ok()) ++right_runs[run.checked_by];
      if (run.status == Standing::Status::Skipped) ++skipped;
    }
  }
  std::vector<std::string> remarks;
  if (close > 0) {
    remarks.push_back(fmt::format("~ The winner is too close to call at {}. {}",
                                  counted(close, "point"), too_close_rule()));
  }
  for (const auto& [checkers, runs] : right_runs) {
    remarks.push_back(
        checkers.empty()
            ? fmt::format("{} had no .expect: values not checked.", counted(runs, "run"))
            : fmt::format("{} passed the checks: {}.", counted(runs, "run"), checkers));
  }
  if (skipped > 0)
    remarks.push_back(fmt::format("A .require skipped {}.", counted(skipped, "run")));
  return remarks;
}

std::string sweep_text(const Comparison& comparison, const Style& style) {
  std::string text = sweep_title(comparison) + cautions_text(comparison, style) +
                     points_section(comparison, style) + crossovers_section(comparison, style) +
                     programs_section(comparison, style) + '\n';
  for (const std::string& remark : sweep_remarks(comparison)) text += wrap(remark);
  return text + assumptions_text(comparison.assumed) + caveats_text(comparison.caveats);
}

}  // namespace vusim
