// Builds one elementwise stage. Its data is cut along the reduced axis into slices (some columns of
// every row, or some whole rows), which are combined lane by lane.
#pragma once

#include <optional>
#include <vector>

#include "tools/plan/search/stages/stage.h"

namespace vusim::plan {

// A slice's start, as a depth into the stage's source or target.
struct Slice {
  Side side = Side::Source;
  std::int64_t depth = 0;
};

constexpr Slice source_at(std::int64_t depth) { return {Side::Source, depth}; }
constexpr Slice target_at(std::int64_t depth) { return {Side::Target, depth}; }

class Slicer {
 public:
  Slicer(StageKind kind, const Layout& from, const Layout& to, bool in_place, Tiling tiling);

  // What follows depends on what came before. With several passes, it moves on `depth` each time.
  void next_phase(std::int64_t passes = 1, std::int64_t depth = 0);
  // One instruction over slices of `depth`, given by Role.
  void apply(Opcode opcode, std::int64_t depth, std::initializer_list<Slice> slices);
  void copy(std::int64_t depth, std::int64_t to, std::int64_t from);
  // Combines each pair of neighbouring repeats among the first `depth` columns.
  void fold_neighbours(Opcode opcode, std::int64_t depth);
  // Combines the source from `begin` on into the target, slice by slice with a barrier for each.
  void add_strips(Opcode opcode, std::int64_t begin);
  // The same with a repeat stride of 0, so with few barriers.
  void accumulate(Opcode opcode, std::int64_t begin);

  // Adds the stage, unless some instruction could not be encoded.
  void finish(std::vector<Stage>& stages);

 private:
  [[nodiscard]] const Layout& layout(Side side) const {
    return side == Side::Source ? from_ : stage_.to;
  }
  [[nodiscard]] Grid grid(Slice slice, Tiling tiling) const;
  // Whether slices of this depth are one run of blocks, on both sides.
  [[nodiscard]] bool flat(std::int64_t depth) const;
  void add(Opcode opcode, Tiling tiling, std::int64_t rows, std::int64_t columns,
           std::span<const Grid> grids);
  void accumulate_repeats(Opcode opcode, std::int64_t begin);
  void accumulate_slices(Opcode opcode, std::int64_t begin, std::int64_t count);
  // Eight rows a repeat. False if the slices are not single blocks, or the rows are too far apart.
  bool accumulate_row_groups(Opcode opcode, std::int64_t begin, std::int64_t count);
  void add_remainder(Opcode opcode, std::int64_t begin);

  Layout from_;
  Tiling tiling_;
  Stage stage_;
  bool encodable_ = true;
};

}  // namespace vusim::plan
