// A comparison for other programs to read.
#include <algorithm>
#include <array>

#include "sim/report/comparison_report.h"
#include "sim/report/run_json.h"
#include "sim/report/table.h"

namespace vusim {
namespace {

Json best_json(const Comparison& comparison, const ComparisonPoint& point) {
  return point.best() ? Json(comparison.programs[*point.best()]) : Json();
}

Json point_json(const Comparison& comparison, const ComparisonPoint& point) {
  Json ranking = Json::array();
  for (const std::size_t program : point.ranking) {
    const Standing& run = point.runs[program];
    ranking.push(Json::object()
                     .add("program", comparison.programs[program])
                     .add("cycles", run.cycles)
                     .add("combination", run.combination)
                     .add("too_close", run.too_close));
  }
  Json skipped = Json::array();
  for (std::size_t program = 0; program < point.runs.size(); ++program) {
    if (point.runs[program].status != Standing::Status::Skipped) continue;
    skipped.push(comparison.programs[program]);
  }
  return Json::object()
      .add("params", params_json(point.params))
      .add("best", best_json(comparison, point))
      .add("too_close", point.too_close())
      .add("outputs_disagree", point.outputs_disagree())
      .add("ranking", ranking)
      .add("skipped", skipped);
}

Json crossover_json(const Comparison& comparison, const Crossover& crossover) {
  const auto side = [&](std::size_t index) -> Json {
    const ComparisonPoint& point = comparison.points[index];
    return Json::object()
        .add("params", params_json(point.params))
        .add("best", best_json(comparison, point));
  };
  return Json::object()
      .add("param", comparison.axes[comparison.main_axis].name)
      .add("before", side(crossover.before))
      .add("after", side(crossover.after));
}

std::vector<Cell> csv_cells(const Comparison& comparison, const ComparisonPoint& point,
                            std::size_t program) {
  constexpr std::array kStatusNames{"ok", "wrong", "not-run", "skipped"};
  const Standing& run = point.runs[program];
  std::vector<Cell> cells;
  for (const Param& param : point.params) cells.emplace_back(to_string(param.value));
  cells.insert(cells.end(),
               {comparison.programs[program], kStatusNames[static_cast<std::size_t>(run.status)]});
  if (!run.timed()) return cells;
  const auto rank = std::ranges::find(point.ranking, program) - point.ranking.begin() + 1;
  const Breakdown& breakdown = run.breakdown;
  cells.insert(
      cells.end(),
      {std::to_string(run.cycles.count()), run.ok() ? std::to_string(rank) : "",
       run.too_close ? "true" : "false", std::to_string(run.instructions), run.combination,
       run.checked_by, std::string(name_of(breakdown.pipe)),
       std::to_string(breakdown.split.working.count()),
       std::to_string(breakdown.split.stalled().count()), std::to_string(breakdown.idle.count())});
  return cells;
}

}  // namespace

LongJson comparison_json(const Comparison& comparison,
                         const std::vector<std::vector<std::string>>& runs) {
  Json crossovers = Json::array();
  for (const Crossover& crossover : comparison.crossovers) {
    crossovers.push(crossover_json(comparison, crossover));
  }
  LongJson points(Json::document(comparison.ok())
                      .add("crossovers", std::move(crossovers))
                      .add("diagnostics", diagnostics_json(comparison.diagnostics)),
                  "points");
  for (std::size_t index = 0; index < comparison.points.size(); ++index) {
    Json written = Json::array();
    for (const std::string& run : runs[index]) written.push(Json::from_text(run));
    points.push(point_json(comparison, comparison.points[index]).add("runs", std::move(written)));
  }
  return points;
}

std::string comparison_csv(const Comparison& comparison) {
  std::vector<Column> columns;
  for (const Axis& axis : comparison.axes) columns.push_back({axis.name});
  for (const char* name : {"program", "status", "cycles", "rank", "too_close", "instructions",
                           "combination", "checked_by", "pipe", "working", "stalled", "idle"}) {
    columns.push_back({name});
  }
  Table table(columns);
  for (const ComparisonPoint& point : comparison.points) {
    for (std::size_t program = 0; program < point.runs.size(); ++program) {
      table.add_row(csv_cells(comparison, point, program));
    }
  }
  return table.csv();
}

}  // namespace vusim
