// The state of the search: rows of live elements in the Unified Buffer that are still to be
// reduced.
#pragma once

#include <compare>
#include <cstdint>

#include "isa/numbers/data_type.h"
#include "isa/table/geometry.h"

namespace vusim::plan {

constexpr std::int64_t block_lanes(DataType type) { return kBlockBytes / size_of(type); }
constexpr std::int64_t repeat_lanes(DataType type) { return kRepeatBytes / size_of(type); }

inline constexpr std::int64_t kFloatBlock = block_lanes(DataType::F32);
inline constexpr std::int64_t kFloatLanes = repeat_lanes(DataType::F32);

struct Layout {
  DataType type = DataType::F32;
  int axis = 1;  // 1: each row gives a result; 0: each column
  std::int64_t rows = 1;
  std::int64_t columns = 1;
  std::int64_t pitch = 0;  // elements
  bool writable = false;
  bool finished = false;  // it is z

  // Writable, with each row on the first block boundary that is free.
  static constexpr Layout compact(DataType type, int axis, std::int64_t rows,
                                  std::int64_t columns) {
    return {type, axis, rows, columns, align_up(columns, block_lanes(type)), true};
  }

  // How many elements go into one result.
  [[nodiscard]] std::int64_t depth() const { return axis == 1 ? columns : rows; }
  [[nodiscard]] std::int64_t results() const { return axis == 1 ? rows : columns; }
  [[nodiscard]] Bytes row_step() const { return size_of(type) * pitch; }
  // From one element to the next that goes into the same result.
  [[nodiscard]] Bytes depth_step() const { return axis == 1 ? size_of(type) : row_step(); }
  [[nodiscard]] Bytes bytes() const { return align_up(row_step() * rows, kBlockBytes); }
  // A reduction may pack its results so closely that rows share blocks.
  [[nodiscard]] bool rows_aligned() const { return pitch % block_lanes(type) == 0; }
  // No block lies between the rows, so one instruction can run through all of them.
  [[nodiscard]] bool gapless() const { return pitch == align_up(columns, block_lanes(type)); }

  // The same rows or columns, cut to another depth.
  [[nodiscard]] Layout with_depth(std::int64_t depth) const {
    Layout cut = *this;
    (axis == 1 ? cut.columns : cut.rows) = depth;
    if (cut.rows == 1) cut.pitch = align_up(cut.columns, block_lanes(type));
    return cut;
  }

  auto operator<=>(const Layout&) const = default;
};

// Eight rows whose pitch is a multiple of four blocks share bank groups. If these do, gives each
// one more block and returns true.
inline bool spread_rows(Layout& layout) {
  constexpr int kCollidingBlocks = 4;
  const std::int64_t block = block_lanes(layout.type);
  if (layout.axis != 1 || layout.rows == 1 || layout.pitch % (kCollidingBlocks * block) != 0) {
    return false;
  }
  layout.pitch += block;
  return true;
}

}  // namespace vusim::plan
