#include "tools/accuracy/accuracy_report.h"

namespace vusim {
namespace {

template <class Item, class Convert>
Json json_array(const std::vector<Item>& items, const Convert& convert) {
  Json array = Json::array();
  for (const Item& item : items) array.push(convert(item));
  return array;
}

Json text_json(const std::string& text) { return text; }

Json& add_stats(Json& object, const std::string& prefix, const ErrorStats& stats) {
  return object.add(prefix + "mean_error_percent", stats.mean)
      .add(prefix + "worst_error_percent", stats.worst);
}

Json stats_json(const ErrorStats& stats) {
  Json object = Json::object();
  return add_stats(object, "", stats);
}

Json case_json(const AccuracyCase& row) {
  const Measurement& measured = row.measured;
  return Json::object()
      .add("id", measured.id)
      .add("group", measured.group)
      .add("program", measured.program)
      .add("metric", name_of(measured.metric))
      .add("chip", measured.chip.empty() ? Json() : Json(measured.chip))
      .add("warm", measured.warm)
      .add("passes", measured.passes)
      .add("origin", name_of(measured.origin))
      .add("use", name_of(measured.use))
      .add("judge", name_of(measured.judge))
      .add("measured", measured.cycles)
      .add("modelled", row.modelled)
      .add("error_percent", row.error())
      .add("within_uncertainty", row.within_range ? Json(*row.within_range) : Json())
      .add("baseline", row.baseline)
      .add("baseline_error_percent", row.baseline_error())
      .add("note", measured.note)
      .add("source", measured.source);
}

Json summary_json(const AccuracySummary& summary) {
  Json object = Json::object().add("name", summary.name).add("cases", summary.cases.size());
  add_stats(object, "", summary.model);
  return add_stats(object, "baseline_", summary.baseline);
}

Json contest_json(const Contest& contest, const Accuracy& accuracy) {
  const auto entry_json = [&](const Contest::Entry& entry) {
    return Json(Json::object()
                    .add("id", accuracy.cases[entry.index].measured.id)
                    .add("measured_ratio", entry.measured_ratio)
                    .add("modelled_ratio", entry.modelled_ratio));
  };
  return Json::object()
      .add("name", contest.name)
      .add("entries", json_array(contest.entries, entry_json))
      .add("pairs", contest.pairs)
      .add("pairs_in_order", contest.pairs_in_order);
}

Json fitted_parameter_json(const FittedParameter& parameter) {
  return Json::object()
      .add("key", parameter.key)
      .add("unit", parameter.unit)
      .add("before", parameter.before)
      .add("after", parameter.after)
      .add("uncertainty", parameter.uncertainty)
      .add("tied_to", parameter.tied_to.empty() ? Json() : Json(parameter.tied_to));
}

Json fit_json(const ChipFit& fit) {
  return Json::object()
      .add("rows", fit.rows)
      .add("before", stats_json(fit.before))
      .add("after", stats_json(fit.after))
      .add("held_out", fit.held_out ? stats_json(*fit.held_out) : Json())
      .add("folds", fit.folds)
      .add("changed", json_array(fit.changed, fitted_parameter_json))
      .add("confirmed", json_array(fit.confirmed, fitted_parameter_json))
      .add("undetermined", json_array(fit.undetermined, fitted_parameter_json))
      .add("unused", json_array(fit.unused, text_json));
}

}  // namespace

void add_accuracy_json(Json& document, const Accuracy& accuracy) {
  const auto contest = [&](const Contest& item) { return contest_json(item, accuracy); };
  document.add("chip", accuracy.chip)
      .add("measurements", accuracy.table.empty() ? Json() : Json(accuracy.table))
      .add("cases", json_array(accuracy.cases, case_json))
      .add("left_out", json_array(accuracy.left_out, text_json))
      .add("ignored_columns", json_array(accuracy.ignored_columns, text_json))
      .add("groups", json_array(accuracy.groups, summary_json))
      .add("origins", json_array(accuracy.origins, summary_json))
      .add("uses", json_array(accuracy.uses, summary_json))
      .add("totals", json_array(accuracy.totals, summary_json))
      .add("contests", json_array(accuracy.contests, contest));
  if (accuracy.fit) document.add("fit", fit_json(*accuracy.fit));
}

}  // namespace vusim
