// One repeat of one operation under the magnifying glass: its lanes, their values, the bank groups
// that they lie in, and the tree that adds them. A transfer's repeat is a burst.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/chip/banks.h"
#include "sim/run/result.h"

namespace vusim {

struct LaneView {
  Bytes address;
  bool active = false;
  DataType type = DataType::F32;  // the operand's; but an index or a single bit is unsigned
  // Before and after the whole operation, if they were recorded. Only a destination has `after`.
  std::optional<ElementBits> before;
  std::optional<ElementBits> after;
};

struct OperandView {
  Role role = Role::Dst;
  bool holds_bits = false;
  int lanes_per_block = 0;
  std::vector<LaneView> lanes;  // at most kMaxLanes
};

struct BlockAccess {
  Role role = Role::Dst;
  Bytes address;
};

// The distinct blocks in each bank group. Those in one group collide.
using GroupAccesses = std::array<std::vector<BlockAccess>, kBankGroups>;

struct TreeNode {
  ElementBits bits = 0;
  bool active = false;          // whether any lane below it is
  std::optional<double> exact;  // the sum of its two children, if rounding changed it
};

// The lanes first, then each level of sums of neighbours. The last level holds the results.
using AddingTree = std::vector<std::vector<TreeNode>>;

struct RepeatView {
  std::vector<OperandView> operands;  // the sources, then the destination
  GroupAccesses reads;                // these two are for vector instructions only
  GroupAccesses writes;
  AddingTree tree;  // for a sum whose values were recorded
};

// Whether the operation touches memory, so that there can be repeats to view.
bool has_repeats(const Op& op);
// The repeats that it really runs.
std::int64_t repeat_count(const Op& op);
// `values` may be null.
RepeatView view_repeat(const Op& op, std::int64_t repeat, const StepValues* values);

}  // namespace vusim
