// The points that `-D` options span: `-D N=64:4096:64 -D T=f16,f32`.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sim/run/workload.h"

namespace vusim {

inline constexpr std::size_t kMaxSweepPoints = 250'000;

// The values that one `-D` gives a parameter.
struct Axis {
  std::string name;
  std::vector<ParamValue> values;
  std::string option = "-D";  // that gave it, for messages
};

struct Sweep {
  std::vector<Axis> axes;

  // 1 if there are no axes.
  [[nodiscard]] std::size_t size() const;
  // The last axis varies fastest.
  [[nodiscard]] Params point(std::size_t index) const;
};

// Each definition is NAME=ITEM[,ITEM...], where an item is a value or an integer range
// FROM:TO[:STEP] that includes both ends.
Expected<Sweep> parse_sweep(const std::vector<std::string>& definitions,
                            std::string_view option = "-D");
// Every point of `inner` at every point of `outer`.
Expected<Sweep> product_of(Sweep outer, const Sweep& inner);

// An error for each axis that none of the programs declares.
Diagnostics check_declared(const Sweep& sweep, const std::vector<Workload>& workloads);

}  // namespace vusim
