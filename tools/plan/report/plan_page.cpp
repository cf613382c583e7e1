#include "tools/plan/report/plan_page.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/report/html/figures.h"
#include "tools/plan/report/plan_text.h"

namespace vusim {
namespace {

constexpr std::size_t kMostPlansDrawn = 3;
constexpr std::int64_t kMostShapesPlotted = 4'000;
constexpr std::size_t kMostPlanChangesMarked = 40;

// A plan too large to have been proved on data is only timed.
Result run_for_figures(const ProvedPlan& proved, const PlanRequest& request) {
  const SimOptions options = html::with_figure_data({.chip = request.chip, .seed = request.seed});
  Assembly assembly = assemble(*parse_text("plan.vasm", proved.source));
  return proved.error ? simulate(std::move(assembly), options)
                      : analyse(std::move(assembly), options);
}

Html plan_figures(const PlanAnswer& answer) {
  Html too_large = html::note("The input is too large to draw a run of.");
  if (answer.winner().plan.extrapolated) return too_large;
  std::vector<Result> results;
  std::vector<html::LabelledRun> runs;
  results.reserve(kMostPlansDrawn + 1);  // `runs` points into it
  const auto add = [&](const std::string& label, const ProvedPlan& proved) {
    results.push_back(run_for_figures(proved, answer.request));
    runs.push_back({label, &results.back()});
  };
  for (const ProvedPlan& candidate : answer.candidates) {
    if (runs.size() < kMostPlansDrawn) add(candidate.plan.name, candidate);
  }
  if (answer.vendor) add("vendor's rule", *answer.vendor);
  if (!results.front().ran) return too_large;
  return html::heading("Cycles by cause, on each plan's busiest pipe") + html::cause_figure(runs) +
         html::heading("Timelines, on one scale") + html::comparison_figure(runs);
}

Html plan_headline(const PlanAnswer& answer) {
  const plan::Plan& winner = answer.winner().plan;
  Html headline =
      html::strong(fmt::format("{}: {}", winner.name, counted(winner.cycles.count(), "cycle")));
  headline += fmt::format(" on {}.", answer.request.chip.name());
  if (!answer.vendor) return html::callout(headline);
  return html::callout(
      headline + fmt::format(" The vendor's rule takes {}.", grouped(answer.vendor->plan.cycles)));
}

// What the shapes of a dispatch table differ in.
struct ShapeAxis {
  std::string name;
  bool counts_rows = false;
  bool counts_columns = false;

  [[nodiscard]] double position(Shape shape) const {
    return static_cast<double>((counts_rows ? shape.rows : 1) *
                               (counts_columns ? shape.columns : 1));
  }
};

ShapeAxis axis_through(const std::vector<DispatchPoint>& points) {
  const Shape first = points.front().shape;
  const Shape last = points.back().shape;
  if (first.rows == last.rows) return {first.matrix ? "columns" : "elements", false, true};
  if (first.columns == last.columns) return {"rows", true, false};
  return {"elements", true, true};
}

Html dispatch_plot(const std::vector<DispatchPoint>& points) {
  const ShapeAxis axis = axis_through(points);
  html::Plot::Series ours{"best plan", {}};
  html::Plot::Series vendor{"vendor's rule", {}};
  const auto step = static_cast<std::size_t>(ceil_div(std::ssize(points), kMostShapesPlotted));
  for (std::size_t index = 0; index < points.size(); index += step) {
    const DispatchPoint& point = points[index];
    const double x = axis.position(point.shape);
    ours.points.push_back({x, static_cast<double>(point.cycles.count())});
    if (!point.vendor_cycles) continue;
    vendor.points.push_back({x, static_cast<double>(point.vendor_cycles->count())});
  }
  html::Plot plot{.x_label = axis.name, .y_label = "cycles", .series = {ours}};
  if (!vendor.points.empty()) plot.series.push_back(vendor);
  for (html::Plot::Series& series : plot.series) {
    std::ranges::stable_sort(series.points, {}, &html::Plot::Point::x);
  }

  const std::vector<DispatchRange> ranges = dispatch_ranges(points);
  const bool marked =
      ranges.size() <= kMostPlanChangesMarked && axis.counts_rows != axis.counts_columns;
  for (std::size_t index = 1; marked && index < ranges.size(); ++index) {
    const DispatchPoint& first = ranges[index].front();
    plot.marks.push_back({axis.position(first.shape), "from here: " + first.name});
  }
  if (step == 1) return html::plot_figure(plot);
  return html::plot_figure(plot) +
         html::note(fmt::format("Summarised: one shape in {} is plotted.", step));
}

}  // namespace

std::string plan_page(const PlanAnswer& answer) {
  std::vector<Html> steps;
  for (const plan::StepText& step : answer.winner().plan.steps) {
    steps.push_back(html::strong(step.name) + ": " + step.detail);
  }
  Html body =
      plan_headline(answer) + html::numbered_list(steps) + html::table(plan_ranking(answer));
  for (const std::string& remark : plan_remarks(answer)) body += html::note(remark);
  body += answer.sizes.empty() ? plan_figures(answer) : dispatch_plot(dispatch_points(answer));
  body += html::folded("The winner's program", html::code_block(answer.winner().source));
  return html::page(describe(answer.request), body);
}

std::string dispatch_page(const std::string& title, const std::vector<DispatchPoint>& points) {
  return html::page(title, html::callout(dispatch_remark(points)) + dispatch_plot(points) +
                               html::heading("Which plan wins where") +
                               html::table(dispatch_table(points)));
}

}  // namespace vusim
