// Which plan wins where, over a range of shapes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/plan/search/planner.h"

namespace vusim {

struct DispatchPoint {
  Shape shape;
  std::string name;
  Cycles cycles;
  std::optional<Cycles> vendor_cycles;
  Bytes scratch;
  std::string json;  // its whole answer
};

// Neighbouring points that one plan wins.
using DispatchRange = std::span<const DispatchPoint>;

DispatchPoint dispatch_point(const PlanAnswer& answer);
// Of one kernel for a range of sizes.
std::vector<DispatchPoint> dispatch_points(const PlanAnswer& answer);
std::vector<DispatchRange> dispatch_ranges(const std::vector<DispatchPoint>& points);
// Of the vendor's cycles over ours, where the vendor's rule applies.
std::optional<double> geometric_mean_gain(DispatchRange points);

}  // namespace vusim
