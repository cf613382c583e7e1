#include "sim/report/html/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "sim/report/html/run_data.h"

namespace vusim::html {
namespace {

constexpr Bytes kRecordedValues{16 << 20};

// No `<` is left in the data, so nothing in it can end its element.
Html figure(const char* kind, const Json& data) {
  std::string text;
  for (const char letter : data.text()) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  const Html script = element("script", Html::trusted(text), {{"type", "application/json"}});
  return element("div", script, {{"class", "figure"}, {"data-figure", kind}}) + "\n";
}

Html explorer_figure(const Json& runs, RunView view) {
  Json parts = Json::object();
  parts.add("timeline", view.timeline).add("source", view.source).add("stepper", view.stepper);
  return figure("explorer", Json::object().add("parts", parts).add("runs", runs));
}

// "99 cycles, 28 more"
std::string standing_among(const LabelledRun& run, const std::vector<LabelledRun>& runs) {
  const Cycles cycles = run.result->timing.cycles;
  const std::string length = counted(cycles.count(), "cycle");
  if (!run.result->ok()) return length + ", but it has errors";
  Cycles fewest = cycles;
  for (const LabelledRun& other : runs) {
    if (other.result->ran && other.result->ok()) {
      fewest = std::min(fewest, other.result->timing.cycles);
    }
  }
  if (cycles == fewest) return length + ", the fewest";
  return fmt::format("{}, {} more", length, grouped(cycles - fewest));
}

bool can_be_plotted(double value, bool logarithmic) {
  return std::isfinite(value) && (!logarithmic || value >= 1);
}

Json series_data(const Plot& plot, const Plot::Series& series) {
  Json points = Json::array();
  for (const Plot::Point& point : series.points) {
    if (!can_be_plotted(point.x, plot.log_x) || !can_be_plotted(point.y, plot.log_y)) continue;
    Json data = Json::object().add("x", point.x).add("y", point.y);
    if (plot.scatter) data.add("label", point.label);
    if (point.after_gap) data.add("afterGap", true);
    points.push(data);
  }
  return Json::object().add("name", series.name).add("points", points);
}

}  // namespace

SimOptions with_figure_data(SimOptions options) {
  options.timeline = true;
  options.step_budget = std::max(options.step_budget, kRecordedValues);
  return options;
}

Html run_figure(const Result& result, RunView view) {
  return comparison_figure({{result.program.name, &result}}, view);
}

Html stopped_run_figure(const Result& result) {
  const std::shared_ptr<const SiteTable>& sites = result.program.trace.sites;
  if (!sites || sites->size() == 0) return {};
  return explorer_figure(Json::array().push(stopped_run_data(result)),
                         {.timeline = false, .stepper = false});
}

Html comparison_figure(const std::vector<LabelledRun>& runs, RunView view) {
  const auto has_timeline = [](const LabelledRun& run) {
    return run.result->timing.timeline.has_value();
  };
  const auto drawn = static_cast<int>(std::ranges::count_if(runs, has_timeline));
  if (drawn == 0) return {};
  view.sharing *= drawn;
  Json data = Json::array();
  for (const LabelledRun& run : runs) {
    if (!has_timeline(run)) continue;
    Json one = run_data(*run.result, view);
    one.add("combination", instruction_combination(run.result->program.trace));
    data.push(one.add("label", run.label).add("standing", standing_among(run, runs)));
  }
  return explorer_figure(data, view);
}

Html instruction_figure(const Result& result, OpRef op) {
  return explorer_figure(Json::array().push(instruction_data(result, op)),
                         {.timeline = false, .source = false});
}

Html instruction_figure(const Result& result, Opcode opcode) {
  if (!result.ran) return {};
  const OpList& ops = result.program.trace.cores.front();
  for (std::uint32_t index = 0; index < ops.size(); ++index) {
    if (ops[index].opcode == opcode) return instruction_figure(result, OpRef{0, index});
  }
  return {};
}

CauseBar cause_bar(const std::string& label, const Standing& standing) {
  const Breakdown& busiest = standing.breakdown;
  return {
      fmt::format("{} ({}){}", label, name_of(busiest.pipe), standing.ok() ? "" : ", has errors"),
      busiest.split, busiest.idle};
}

Html cause_figure(const std::vector<CauseBar>& bars) {
  Json data = Json::array();
  for (const CauseBar& bar : bars) {
    const Json cycles = split_data(bar.split, bar.cpp).add("idle", bar.idle);
    data.push(Json::object().add("label", bar.label).add("cycles", cycles));
  }
  return figure("causes", Json::object().add("bars", data));
}

Html cause_figure(const std::vector<LabelledRun>& runs) {
  std::vector<CauseBar> bars;
  for (const LabelledRun& run : runs) {
    if (run.result->ran) bars.push_back(cause_bar(run.label, standing_of(*run.result)));
  }
  return bars.empty() ? Html() : cause_figure(bars);
}

Html plot_figure(const Plot& plot) {
  Json series = Json::array();
  for (const Plot::Series& one : plot.series) series.push(series_data(plot, one));
  Json marks = Json::array();
  for (const Plot::Mark& mark : plot.marks) {
    if (!can_be_plotted(mark.x, plot.log_x)) continue;
    marks.push(Json::object().add("x", mark.x).add("label", mark.label));
  }
  Json data = Json::object();
  data.add("xLabel", plot.x_label).add("yLabel", plot.y_label);
  data.add("logX", plot.log_x).add("logY", plot.log_y).add("scatter", plot.scatter);
  return figure("plot", data.add("series", series).add("marks", marks));
}

}  // namespace vusim::html
