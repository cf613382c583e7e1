// A tuning for other programs to read.
#include <algorithm>

#include "sim/report/run_json.h"
#include "sim/report/tuning_report.h"

namespace vusim {
namespace {

Json tuned_point_json(const Sweep& settings, const TunedPoint& point) {
  const auto setting_json = [&](std::size_t index) { return params_json(settings.point(index)); };
  Json dropped = Json::array();
  for (std::size_t index = 0; index < point.trials.size(); ++index) {
    const std::optional<Code> code = point.trials[index].dropped_for;
    if (!code) continue;
    dropped.push(Json::object().add("setting", setting_json(index)).add("code", info(*code).name));
  }
  Json close = Json::array();
  for (const std::size_t index : point.close()) close.push(setting_json(index));
  Json ranking = Json::array();
  for (const std::size_t index : point.ranking) {
    ranking.push(Json::object()
                     .add("setting", setting_json(index))
                     .add("cycles", point.trials[index].cycles));
  }
  const std::optional<std::size_t> best = point.best();
  return Json::object()
      .add("params", params_json(point.params))
      .add("best", best ? setting_json(*best) : Json())
      .add("cycles", best ? Json(point.trials[*best].cycles) : Json())
      .add("tried", point.trials.size())
      .add("dropped", dropped)
      .add("close", close)
      .add("ranking", ranking);
}

}  // namespace

Json tuning_json(const Tuning& tuning) {
  Json points = Json::array();
  for (const TunedPoint& point : tuning.points)
    points.push(tuned_point_json(tuning.settings, point));
  Diagnostics first_drops;
  for (const DropReason& reason : tuning.drop_reasons) {
    first_drops.push_back(reason.first);
    first_drops.back().notes.push_back("with " + params_text(reason.first_params));
  }
  Json assumed = Json::array();
  for (const std::string& key : tuning.assumed) assumed.push(key);
  return Json::document(tuning.ok())
      .add("program", tuning.program)
      .add("chip", tuning.chip)
      .add("warm", tuning.warm)
      .add("points", points)
      .add("first_drops", diagnostics_json(first_drops))
      .add("assumed", assumed)
      .add("diagnostics", diagnostics_json(tuning.diagnostics));
}

std::string tuning_csv(const Tuning& tuning) {
  std::vector<Column> columns;
  for (const Sweep* sweep : {&tuning.sweep, &tuning.settings}) {
    for (const Axis& axis : sweep->axes) columns.push_back({axis.name});
  }
  columns.insert(columns.end(), {{"status"}, {"cycles"}, {"rank"}});
  Table table(columns);
  for (const TunedPoint& point : tuning.points) {
    std::vector<std::size_t> ranks(point.trials.size());
    for (std::size_t place = 0; place < point.ranking.size(); ++place) {
      ranks[point.ranking[place]] = place + 1;
    }
    for (std::size_t index = 0; index < point.trials.size(); ++index) {
      std::vector<Cell> cells;
      for (const Params& params : {point.params, tuning.settings.point(index)}) {
        for (const Param& param : params) cells.emplace_back(to_string(param.value));
      }
      const Trial& trial = point.trials[index];
      if (trial.dropped_for) {
        cells.emplace_back(std::string(info(*trial.dropped_for).name));
      } else {
        cells.insert(cells.end(),
                     {"ok", std::to_string(trial.cycles.count()), std::to_string(ranks[index])});
      }
      table.add_row(std::move(cells));
    }
  }
  return table.csv();
}

}  // namespace vusim
