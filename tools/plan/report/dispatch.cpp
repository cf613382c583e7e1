#include "tools/plan/report/dispatch.h"

#include <cmath>

#include "tools/plan/report/plan_json.h"

namespace vusim {

DispatchPoint dispatch_point(const PlanAnswer& answer) {
  const plan::Plan& winner = answer.winner().plan;
  DispatchPoint point{answer.request.shape, winner.name, winner.cycles};
  if (answer.vendor) point.vendor_cycles = answer.vendor->plan.cycles;
  point.scratch = winner.scratch();
  point.json = plan_json(answer, answer.winner().source).text();
  return point;
}

std::vector<DispatchPoint> dispatch_points(const PlanAnswer& answer) {
  std::vector<DispatchPoint> points;
  for (const PlannedSize& size : answer.sizes) {
    const Json figures =
        Json::document(true)
            .add("shape", shape_text(size.shape))
            .add("name", size.branch)
            .add("cycles", size.cycles)
            .add("cores", answer.winner().plan.cores)
            .add("scratch_bytes", size.scratch)
            .add("error", size.error ? Json(*size.error) : Json())
            .add("extrapolated", size.extrapolated)
            .add("lower_bound", size.lower_bound)
            .add("checked_shape",
                 size.checked_shape ? Json(shape_text(*size.checked_shape)) : Json());
    points.push_back(
        {size.shape, size.branch, size.cycles, std::nullopt, size.scratch, figures.text()});
  }
  return points;
}

std::vector<DispatchRange> dispatch_ranges(const std::vector<DispatchPoint>& points) {
  std::vector<DispatchRange> ranges;
  for (std::size_t begin = 0, end = 0; begin < points.size(); begin = end) {
    while (end < points.size() && points[end].name == points[begin].name) ++end;
    ranges.push_back(std::span(points).subspan(begin, end - begin));
  }
  return ranges;
}

std::optional<double> geometric_mean_gain(DispatchRange points) {
  double logarithms = 0;
  int count = 0;
  for (const DispatchPoint& point : points) {
    if (!point.vendor_cycles) continue;
    logarithms += std::log(cycle_ratio(*point.vendor_cycles, point.cycles));
    ++count;
  }
  if (count == 0) return std::nullopt;
  return std::exp(logarithms / count);
}

}  // namespace vusim
