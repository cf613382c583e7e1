#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/report/html/figures.h"

namespace vusim::html {
namespace {

constexpr std::int64_t kMostPlottedValues = 8'000;  // over all programs
constexpr std::size_t kMostCrossoverMarks = 200;
// A sweep whose last step is this many times its first is read best on logarithmic axes.
constexpr double kGeometricGrowth = 8;

// None for a type.
std::optional<double> position_of(const Comparison& comparison, std::size_t point) {
  const ParamValue& value = comparison.points[point].params[comparison.main_axis].value;
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

bool grows_geometrically(const Comparison& comparison, const std::vector<std::size_t>& points) {
  const auto at = [&](std::size_t index) { return *position_of(comparison, points[index]); };
  const std::size_t count = points.size();
  return count > 2 && at(0) >= 1 &&
         at(count - 1) - at(count - 2) >= kGeometricGrowth * (at(1) - at(0));
}

// Every `step`-th point, and the last.
Plot::Series cycles_of(const Comparison& comparison, std::size_t program,
                       const std::vector<std::size_t>& points, std::size_t step) {
  Plot::Series series{comparison.labels[program], {}};
  bool gap = false;
  for (std::size_t index = 0; index < points.size(); ++index) {
    const Standing& standing = comparison.points[points[index]].runs[program];
    gap = gap || !standing.ok();
    if (!standing.ok() || (index % step != 0 && index + 1 != points.size())) continue;
    series.points.push_back({.x = *position_of(comparison, points[index]),
                             .y = static_cast<double>(standing.cycles.count()),
                             .after_gap = gap});
    gap = false;
  }
  return series;
}

std::vector<Plot::Mark> crossover_marks(const Comparison& comparison,
                                        const std::vector<std::size_t>& points) {
  std::vector<bool> in_series(comparison.points.size());
  for (const std::size_t point : points) in_series[point] = true;
  std::vector<Plot::Mark> marks;
  for (const Crossover& crossover : comparison.crossovers) {
    const std::optional<std::size_t> best = comparison.points[crossover.after].best();
    if (!in_series[crossover.after] || !best) continue;
    marks.push_back({*position_of(comparison, crossover.after),
                     fmt::format("from here {} is fastest", comparison.labels[*best])});
  }
  std::ranges::sort(marks, {}, &Plot::Mark::x);
  return marks;
}

}  // namespace

Html sweep_figure(const Comparison& comparison, std::size_t series) {
  if (!comparison.is_sweep() || series >= comparison.series.size()) return {};
  std::vector<std::size_t> points = comparison.series[series];
  std::erase_if(points, [&](std::size_t point) {
    return !std::isfinite(position_of(comparison, point).value_or(NAN));
  });
  if (points.empty()) return {};
  std::ranges::sort(points, {}, [&](std::size_t point) { return *position_of(comparison, point); });

  const std::int64_t values = std::ssize(points) * std::ssize(comparison.programs);
  const auto step = static_cast<std::size_t>(ceil_div(values, kMostPlottedValues));
  Plot plot{.x_label = comparison.axes[comparison.main_axis].name, .y_label = "cycles"};
  plot.log_x = grows_geometrically(comparison, points);
  plot.log_y = plot.log_x;
  for (std::size_t program = 0; program < comparison.programs.size(); ++program) {
    plot.series.push_back(cycles_of(comparison, program, points, step));
  }
  plot.marks = crossover_marks(comparison, points);

  Html notes;
  if (step > 1) notes += note(fmt::format("Summarised: one point in {} is plotted.", step));
  if (plot.marks.size() > kMostCrossoverMarks) {
    notes += note(fmt::format("Its {} crossovers are too many to mark.", plot.marks.size()));
    plot.marks.clear();
  }
  return plot_figure(plot) + notes;
}

}  // namespace vusim::html
