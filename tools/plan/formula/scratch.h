// The buffers of a formula's plan: its tensors, and scratch that values take in turns.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/plan/code/code.h"
#include "tools/plan/code/request.h"

namespace vusim::plan {

class Scratch {
 public:
  // The formula's tensors come first, so a tensor's number is its buffer's.
  explicit Scratch(const PlanRequest& request);

  BufferId add(const std::string& name, DataType type, std::int64_t elements,
               Space space = Space::Ub);
  // One that has been given back, if there is one of this type and size.
  BufferId take(const std::string& name, DataType type, std::int64_t elements);
  void give_back(BufferId buffer) { free_.push_back(buffer); }
  [[nodiscard]] bool is_like(BufferId buffer, DataType type, std::int64_t elements) const;
  [[nodiscard]] const std::vector<Buffer>& buffers() const { return buffers_; }

 private:
  const FormulaRequest& formula_;
  std::vector<Buffer> buffers_;
  std::vector<BufferId> free_;
};

// Where the scratch may lie.
ByteRange scratch_room(const Plan& plan, const PlanRequest& request);

// A buffer of scratch in the UB, and the bytes left free ahead of it.
struct Placement {
  std::size_t buffer = 0;
  Bytes gap;
};

std::vector<Placement> packed_placements(const Plan& plan);
// Gives the buffers their addresses, one after another; false if they do not fit.
bool place_buffers(std::span<Buffer> buffers, const std::vector<Placement>& placements,
                   ByteRange room);
// Points every operand at the address that its buffer has now.
void bind_operands(Plan& plan);

}  // namespace vusim::plan
