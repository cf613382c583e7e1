// How a formula's work is cut up: among the cores, and on each into tiles.
//
// A group is the results of one tile. Teams share out the groups, and the cores of a team each
// take a part of the reduced axis, which they go through in chunks of one tile.
#pragma once

#include <compare>
#include <cstdint>

#include "tools/plan/formula/frame.h"

namespace vusim::plan {

struct Schedule {
  std::int64_t teams = 1;
  std::int64_t parts = 1;
  std::int64_t results = 1;  // in a group
  // Elements of the reduced axis in a tile. If that is a core's whole part, the tile stays in the
  // UB for all passes; if not, each pass loads the chunks again.
  std::int64_t chunk = 1;
  int load_slots = 2;
  int store_slots = 2;
  bool bypass = false;        // what is read only once goes past the L2 cache
  bool aligned_rows = false;  // all rows of a tile start in the same bank group

  auto operator<=>(const Schedule&) const = default;
};

// Parts start at multiples of this, so that no two cores meet in a line of memory.
std::int64_t part_grain(const FormulaRequest& formula, const Frame& frame);
std::int64_t longest_part(const FormulaRequest& formula, const Frame& frame, std::int64_t parts);
// A tile's rows start at multiples of this many elements, which is a block of the narrowest type.
std::int64_t row_grain(const FormulaRequest& formula);
std::int64_t most_groups(const Frame& frame, std::int64_t results);

}  // namespace vusim::plan
