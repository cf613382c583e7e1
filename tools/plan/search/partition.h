// How a reduction from global memory is cut up: over the cores, and then into tiles.
//
// The results are shared among `groups` of cores. The `parts` cores of a group each take a `span`
// of the depth, and combine what they find. A core works through its share a `panel` of results at
// a time, and through each panel's span a `chunk` at a time; a tile is one chunk of one panel.
#pragma once

#include <optional>
#include <vector>

#include "tools/plan/code/layout.h"
#include "tools/plan/code/request.h"

namespace vusim::plan {

enum class Combine : std::uint8_t { Nothing, Atomics, Workspace };

struct Partition {
  std::int64_t groups = 1;
  std::int64_t share = 1;
  std::int64_t parts = 1;
  std::int64_t span = 1;
  Combine combine = Combine::Nothing;
  std::int64_t panel = 1;
  std::int64_t chunk = 1;
  // Tiles are combined lane by lane, and reduced once a panel; otherwise each is reduced by itself.
  bool accumulates = false;
  // Above 1, dense rows load as flat data with no padding, and this many make one row of a tile.
  std::int64_t period = 1;

  [[nodiscard]] std::int64_t cores() const { return groups * parts; }
  [[nodiscard]] std::int64_t panels() const { return ceil_div(share, panel); }
  [[nodiscard]] std::int64_t tiles_per_core() const { return panels() * ceil_div(span, chunk); }
  [[nodiscard]] Layout tile(DataType type, int axis) const {
    return axis == 1 ? Layout::compact(type, 1, panel, chunk)
                     : Layout::compact(type, 0, ceil_div(chunk, period), panel * period);
  }

  auto operator<=>(const Partition&) const = default;
};

// The ways to use up to `request.cores`, with no tiles yet. Every core has work.
std::vector<Partition> core_partitions(const PlanRequest& request);
// With tiles of at most that size; nothing if the way of combining cannot work with them.
std::optional<Partition> with_tiles(Partition partition, const PlanRequest& request, Bytes tile);

}  // namespace vusim::plan
