#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sim/report/comparison_report.h"
#include "sim/report/heat_map.h"
#include "sim/report/phrases.h"
#include "sim/report/tuning_report.h"

namespace vusim {
namespace {

constexpr std::size_t kMostSettingsRanked = 10;
constexpr std::size_t kMostTunedPointsShown = 64;
constexpr std::size_t kMostHeatRows = 40;
constexpr std::size_t kMostHeatColumns = 64;
constexpr std::size_t kMostHeatColumnsWithCycles = 8;

std::vector<std::string> varying_names(const Sweep& sweep) {
  std::vector<std::string> names;
  for (const Axis& axis : sweep.axes) {
    if (axis.values.size() > 1) names.push_back(axis.name);
  }
  return names;
}

void add_setting_columns(std::vector<Column>& columns, const Sweep& settings) {
  for (const Axis& axis : settings.axes) columns.push_back({axis.name, Align::Right});
}

void add_setting_cells(std::vector<Cell>& cells, const Params& setting, Tone tone) {
  for (const Param& param : setting) cells.emplace_back(to_string(param.value), tone);
}

TitledTable fastest_settings(const Tuning& tuning, std::size_t most_rows) {
  const TunedPoint& point = tuning.points.front();
  std::vector<Column> columns{{"rank", Align::Right}};
  add_setting_columns(columns, tuning.settings);
  columns.insert(columns.end(), {{"cycles", Align::Right}, {"ratio", Align::Right}, {}});
  Table table(columns);
  const std::size_t shown = std::min(point.ranking.size(), most_rows);
  for (std::size_t place = 0; place < shown; ++place) {
    const std::size_t setting = point.ranking[place];
    std::vector<Cell> cells{std::to_string(place + 1)};
    add_setting_cells(cells, tuning.settings.point(setting), place == 0 ? Tone::Good : Tone::Plain);
    cells.insert(cells.end(),
                 {grouped(point.trials[setting].cycles),
                  fmt::format("{:.2f}", point.ratio(setting)),
                  {place > 0 && point.is_close(setting) ? "too close to call" : "", Tone::Faint}});
    table.add_row(std::move(cells));
  }
  if (shown == point.ranking.size()) return {"Ranking", table};
  return {fmt::format("Ranking: the fastest {} of {}", shown, grouped(std::ssize(point.ranking))),
          table};
}

TitledTable winners_by_point(const Tuning& tuning, std::size_t most_rows) {
  std::vector<Column> columns{{"point"}};
  add_setting_columns(columns, tuning.settings);
  for (const char* name : {"cycles", "close", "dropped"}) columns.push_back({name, Align::Right});
  Table table(columns);
  const std::size_t all = tuning.points.size();
  const std::size_t shown = std::min(all, most_rows);
  for (std::size_t row = 0; row < shown; ++row) {
    const TunedPoint& point = tuning.points[row * (all - 1) / (shown - 1)];
    std::vector<Cell> cells{params_text(point.params)};
    if (const std::optional<std::size_t> best = point.best()) {
      add_setting_cells(cells, tuning.settings.point(*best), Tone::Good);
      cells.insert(cells.end(),
                   {grouped(point.trials[*best].cycles), grouped(std::ssize(point.close()))});
    } else {
      cells.resize(columns.size() - 1, {"-", Tone::Faint});
    }
    cells.emplace_back(grouped(std::ssize(point.trials) - std::ssize(point.ranking)));
    table.add_row(std::move(cells));
  }
  if (shown == all) return {"The fastest setting at each point", table};
  return {fmt::format("The fastest setting at {} of the points; --json has them all", shown),
          table};
}

Tone tone_of(Heat heat) {
  constexpr std::array kTones{Tone::Good,    Tone::Note, Tone::Plain,
                              Tone::Caution, Tone::Bad,  Tone::Faint};
  return kTones[static_cast<std::size_t>(heat)];
}

std::string heat_with_cycles(const HeatMap& map, const Style& style) {
  std::vector<Column> columns;
  for (const std::string& name : map.row_names) columns.push_back({name, Align::Right});
  for (const std::string& value : map.column_values) columns.push_back({value, Align::Right});
  columns[map.row_names.size()].heading.insert(0, map.column_name + "=");
  Table table(columns);
  for (const HeatMap::Row& row : map.rows) {
    std::vector<Cell> cells(row.values.begin(), row.values.end());
    for (const HeatMap::Spot& spot : row.spots) {
      const std::string figure = spot.heat == Heat::Dropped ? "" : spot.text + ' ';
      cells.emplace_back(figure + mark_of(spot.heat), tone_of(spot.heat));
    }
    table.add_row(std::move(cells));
  }
  return table.text(style);
}

// One mark for each trial.
std::string heat_in_marks(const HeatMap& map, const Style& style) {
  std::vector<std::string> labels;
  int width = 0;
  for (const HeatMap::Row& row : map.rows) {
    std::string& label = labels.emplace_back();
    for (std::size_t index = 0; index < row.values.size(); ++index) {
      label += printable(fmt::format("{}={} ", map.row_names[index], row.values[index]));
    }
    width = std::max(width, display_width(label));
  }
  std::string text = fmt::format("  {:{}}{} from {} to {}\n", "", width, printable(map.column_name),
                                 map.column_values.front(), map.column_values.back());
  for (std::size_t index = 0; index < labels.size(); ++index) {
    text += fmt::format("  {:{}}", labels[index], width);
    for (const HeatMap::Spot& spot : map.rows[index].spots) {
      text += style.paint(tone_of(spot.heat), std::string(1, mark_of(spot.heat)));
    }
    text += '\n';
  }
  return text;
}

std::string heat_section(const Tuning& tuning, const Style& style) {
  const HeatMap map = heat_map_of(tuning, kMostHeatRows, kMostHeatColumns);
  if (map.rows.empty()) return {};
  std::string text = heading(map.title(), style);
  text += map.column_values.size() <= kMostHeatColumnsWithCycles ? heat_with_cycles(map, style)
                                                                 : heat_in_marks(map, style);
  text += '\n';
  for (const HeatGrade& grade : kHeatGrades) {
    text += fmt::format("  {} {}", style.paint(tone_of(grade.heat), std::string(1, grade.mark)),
                        grade.meaning);
  }
  return text + '\n' + (map.cut.empty() ? "" : "  " + wrap(map.cut));
}

std::string titled_text(const TitledTable& titled, const Style& style) {
  return titled.table.empty() ? "" : heading(titled.title, style) + titled.table.text(style);
}

}  // namespace

std::string tuning_title(const Tuning& tuning) {
  Params fixed;
  for (const Axis& axis : tuning.sweep.axes) {
    if (axis.values.size() == 1) fixed.push_back({axis.name, axis.values.front()});
  }
  std::vector<std::string> tuned;
  for (const Axis& axis : tuning.settings.axes) tuned.push_back(axis.name);
  std::string title = fmt::format(
      "{} on {}{}{}: {} of {}", tuning.program, tuning.chip + (tuning.warm ? " (warm)" : ""),
      fixed.empty() ? "" : " with ", params_text(fixed),
      counted(static_cast<std::int64_t>(tuning.settings.size()), "setting"), listed(tuned));
  if (tuning.points.size() == 1) return title;
  return title + fmt::format(" at {} of {}", counted(std::ssize(tuning.points), "point"),
                             listed(varying_names(tuning.sweep)));
}

std::string tuning_headline(const Tuning& tuning) {
  std::vector<std::size_t> winners;
  for (const TunedPoint& point : tuning.points) {
    if (point.best()) winners.push_back(*point.best());
  }
  if (winners.empty()) return "There is no winner: every setting was dropped.";
  const std::string first = params_text(tuning.settings.point(winners.front()));
  if (tuning.points.size() == 1) {
    return fmt::format(
        "Fastest: {}, {}.", first,
        counted(tuning.points.front().trials[winners.front()].cycles.count(), "cycle"));
  }
  if (std::ranges::count(winners, winners.front()) == std::ssize(winners)) {
    return fmt::format("Fastest at {}: {}.", counted(std::ssize(winners), "point"), first);
  }
  return fmt::format("The fastest setting depends on {}.", listed(varying_names(tuning.sweep)));
}

std::vector<std::string> tuning_cautions(const Tuning& tuning) {
  std::int64_t close = 0;
  std::int64_t without_winner = 0;
  bool unchecked = false;
  for (const TunedPoint& point : tuning.points) {
    if (!point.close().empty()) ++close;
    if (!point.best()) ++without_winner;
    unchecked = unchecked || (point.best() && !point.values_checked);
  }
  std::vector<std::string> cautions;
  if (without_winner > 0 && without_winner < std::ssize(tuning.points)) {
    cautions.push_back(
        fmt::format("Every setting was dropped at {}.", counted(without_winner, "point")));
  }
  if (close > 0) {
    const std::string what =
        tuning.points.size() == 1
            ? "against " + counted(std::ssize(tuning.points.front().close()), "other setting")
            : "at " + counted(close, "point");
    cautions.push_back(fmt::format("It is too close to call {}. {}", what, too_close_rule()));
  }
  if (unchecked) {
    cautions.emplace_back("The program has no .expect, so a setting that computes less may win.");
  }
  return cautions;
}

TitledTable winners_table(const Tuning& tuning, std::size_t most_rows) {
  return tuning.points.size() == 1 ? fastest_settings(tuning, most_rows)
                                   : winners_by_point(tuning, most_rows);
}

TitledTable drops_table(const Tuning& tuning) {
  Table table({{"code"},
               {"trials", Align::Right},
               {"first with"},
               {.heading = "its error", .elastic = true}});
  for (const DropReason& reason : tuning.drop_reasons) {
    const Code code = reason.first.code;
    table.add_row({{std::string(info(code).name), code == Code::Require ? Tone::Plain : Tone::Bad},
                   grouped(reason.count),
                   params_text(reason.first_params),
                   reason.first.message});
  }
  return {"Dropped", table};
}

std::string tuning_text(const Tuning& tuning, const Style& style) {
  std::string text = wrap(tuning_title(tuning) + "; cycles are modelled") +
                     wrap_painted(tuning_headline(tuning), Tone::Strong, style);
  for (const std::string& caution : tuning_cautions(tuning)) text += wrap(caution);
  const std::size_t rows = tuning.points.size() == 1 ? kMostSettingsRanked : kMostTunedPointsShown;
  return text + titled_text(winners_table(tuning, rows), style) + heat_section(tuning, style) +
         titled_text(drops_table(tuning), style) + assumptions_text(tuning.assumed) +
         caveats_text(tuning.caveats);
}

}  // namespace vusim
