#include <fmt/core.h>

#include <algorithm>

#include "sim/report/heat_map.h"
#include "sim/report/html/pages.h"
#include "sim/report/phrases.h"
#include "sim/report/tuning_report.h"

namespace vusim::html {
namespace {

constexpr std::size_t kMostHeatRowsOnPage = 200;
constexpr std::size_t kMostHeatColumnsOnPage = 128;
constexpr std::size_t kMostWinnerRows = 100;

Html heated(std::string_view tag, Heat heat, const std::string& text) {
  return element(tag, text, {{"class", fmt::format("heat-{}", static_cast<int>(heat))}});
}

Html titled(const TitledTable& part) {
  return part.table.empty() ? Html() : heading(part.title) + table(part.table);
}

Html first_winner(const Tuning& tuning, const RunWith& rerun) {
  const auto point = std::ranges::find_if(
      tuning.points, [](const TunedPoint& tuned) { return tuned.best().has_value(); });
  if (point == tuning.points.end()) return {};
  Params params = point->params;
  std::ranges::copy(tuning.settings.point(*point->best()), std::back_inserter(params));
  return heading("The run with " + params_text(params)) + run_sections(rerun(params));
}

}  // namespace

Html heat_figure(const Tuning& tuning) {
  const HeatMap map = heat_map_of(tuning, kMostHeatRowsOnPage, kMostHeatColumnsOnPage);
  if (map.rows.empty()) return {};
  Html names;
  for (const std::string& name : map.row_names) names += element("th", name, {{"rowspan", "2"}});
  names += element("th", map.column_name,
                   {{"colspan", std::to_string(map.column_values.size())}, {"class", "across"}});
  Html values;
  for (const std::string& value : map.column_values) values += element("th", value);
  Html grid = element("tr", names) + element("tr", values);
  for (const HeatMap::Row& row : map.rows) {
    Html cells;
    for (const std::string& value : row.values) cells += element("th", value, {{"scope", "row"}});
    for (const HeatMap::Spot& spot : row.spots) {
      cells += heated("td", spot.heat, fmt::format("{} {}", spot.text, mark_of(spot.heat)));
    }
    grid += element("tr", cells) + "\n";
  }
  Html legend;
  for (const HeatGrade& grade : kHeatGrades) {
    legend += heated("span", grade.heat, fmt::format("{} {}", grade.mark, grade.meaning));
  }
  return heading(map.title()) +
         element("div", element("table", grid, {{"class", "heat-map"}}), {{"class", "wide"}}) +
         element("p", legend, {{"class", "heat-legend"}}) +
         (map.cut.empty() ? Html() : note(map.cut));
}

std::string tuning_page(const Tuning& tuning, const RunWith& rerun) {
  Html body = callout(strong(tuning_headline(tuning)));
  for (const std::string& sentence : tuning_cautions(tuning)) body += caution(sentence);
  body += caveats_note(tuning.caveats) + findings_section(tuning.diagnostics) +
          heat_figure(tuning) + titled(winners_table(tuning, kMostWinnerRows)) +
          titled(drops_table(tuning));
  return page(tuning_title(tuning), body + first_winner(tuning, rerun));
}

}  // namespace vusim::html
