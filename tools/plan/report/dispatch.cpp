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
