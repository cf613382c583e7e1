#include "sim/report/heat_map.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/report/phrases.h"

namespace vusim {
namespace {

// As kHeatGrades words them.
constexpr double kSlowerUpTo = 1.5;
constexpr double kMuchSlowerUpTo = 3;

HeatMap::Spot spot_of(const TunedPoint& point, std::size_t setting) {
  const Trial& trial = point.trials[setting];
  if (trial.dropped_for) return {Heat::Dropped, std::string(info(*trial.dropped_for).name)};
  const std::string cycles = grouped(trial.cycles);
  if (setting == point.best()) return {Heat::Fastest, cycles};
  if (point.is_close(setting)) return {Heat::Close, cycles};
  if (point.ratio(setting) <= kSlowerUpTo) return {Heat::Slower, cycles};
  return {point.ratio(setting) <= kMuchSlowerUpTo ? Heat::MuchSlower : Heat::FarSlower, cycles};
}

// Where `shown` of `all` places start, if they are to lie around `middle`.
std::size_t window_start(std::size_t all, std::size_t shown, std::size_t middle) {
  return std::min(middle - std::min(middle, shown / 2), all - shown);
}

std::size_t first_winning_trial(const Tuning& tuning) {
  for (std::size_t index = 0; index < tuning.points.size(); ++index) {
    const TunedPoint& point = tuning.points[index];
    if (point.best()) return index * point.trials.size() + *point.best();
  }
  return 0;
}

}  // namespace

std::string HeatMap::title() const {
  std::vector<std::string> names = row_names;
  names.push_back(column_name);
  return "Cycles by " + listed(names);
}

HeatMap heat_map_of(const Tuning& tuning, std::size_t most_rows, std::size_t most_columns) {
  const Sweep trials = *product_of(tuning.sweep, tuning.settings);
  if (trials.axes.empty()) return {};
  std::size_t across = trials.axes.size() - 1;
  while (across > tuning.sweep.axes.size() && trials.axes[across].values.size() == 1) --across;
  std::vector<std::size_t> down;
  HeatMap map{.column_name = trials.axes[across].name};
  for (std::size_t axis = 0; axis < across; ++axis) {
    if (trials.axes[axis].values.size() == 1) continue;
    down.push_back(axis);
    map.row_names.push_back(trials.axes[axis].name);
  }

  const std::size_t width = trials.axes[across].values.size();
  const std::size_t height = trials.size() / width;
  const std::size_t columns = std::min(width, most_columns);
  const std::size_t rows = std::min(height, most_rows);
  const std::size_t winner = first_winning_trial(tuning);
  const std::size_t left = window_start(width, columns, winner % width);
  const std::size_t top = window_start(height, rows, winner / width);
  for (std::size_t column = left; column < left + columns; ++column) {
    map.column_values.push_back(to_string(trials.axes[across].values[column]));
  }
  const std::size_t settings = tuning.settings.size();
  for (std::size_t line = top; line < top + rows; ++line) {
    HeatMap::Row& row = map.rows.emplace_back();
    const Params params = trials.point(line * width);
    for (const std::size_t axis : down) row.values.push_back(to_string(params[axis].value));
    for (std::size_t column = left; column < left + columns; ++column) {
      const std::size_t trial = line * width + column;
      row.spots.push_back(spot_of(tuning.points[trial / settings], trial % settings));
    }
  }
  if (rows * columns < trials.size()) {
    map.cut = fmt::format("These are {} of the {} trials; --csv FILE has them all.",
                          grouped(static_cast<std::int64_t>(rows * columns)),
                          grouped(static_cast<std::int64_t>(trials.size())));
  }
  return map;
}

}  // namespace vusim
