// Where a core is in a formula's tensors, and the transfers that follow from that.
#pragma once

#include "tools/plan/formula/graph.h"
#include "tools/plan/formula/schedule.h"
#include "tools/plan/formula/tile_writer.h"

namespace vusim::plan {

// A stretch of a dimension.
struct Stretch {
  Expr first;
  Extent extent;
};

struct Tiling {
  const Frame& frame;
  std::int64_t pitch = 0;  // of a tile in the UB, in elements
  Expr batch;
  Stretch kept;
  Stretch reduced;

  [[nodiscard]] const Stretch& rows() const { return frame.along_rows ? kept : reduced; }
  [[nodiscard]] const Stretch& columns() const { return frame.along_rows ? reduced : kept; }
  [[nodiscard]] bool along_reduced(const Node& node) const {
    return frame.along_rows ? node.by_column : node.by_row;
  }
  // A value with one element for each row is a dense line.
  [[nodiscard]] Area area_of(const Node& node) const;
  // What its buffer holds: whole repeats, as Compare reads no less.
  [[nodiscard]] std::int64_t elements_of(const Node& node) const;
  [[nodiscard]] View view_of(const Node& node, BufferId buffer, const Expr& offset = 0) const;
  // The tile's part of a tensor, where that lies.
  [[nodiscard]] View tensor_view(const Node& node, std::size_t tensor) const;
  // Between that part in global memory and the tile in the UB.
  [[nodiscard]] Call transfer(Pipe pipe, const Node& node, std::size_t tensor,
                              const View& tile) const;
};

// `bursts` of `elements`, whose starts are `stride` apart in global memory and a pitch in the UB.
Call transfer_call(Pipe pipe, const View& global, const View& local, const Expr& bursts,
                   const Expr& elements, const Expr& stride);

}  // namespace vusim::plan
