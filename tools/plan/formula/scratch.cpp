#include "tools/plan/formula/scratch.h"

#include <algorithm>

#include "sim/chip/transfer.h"

namespace vusim::plan {
namespace {

// The vendor's Select keeps its own scratch above this.
constexpr Bytes kSelectScratch{184 * 1024};

Bytes end_of(const std::vector<Buffer>& buffers, Space space) {
  Bytes end;
  for (const Buffer& buffer : buffers) {
    const bool placed = buffer.space == Space::Gm || buffer.kind != BufferKind::Scratch;
    if (buffer.space == space && placed) end = std::max(end, buffer.bytes.end);
  }
  return align_up(end, space == Space::Gm ? kLineBytes : kBlockBytes);
}

bool selects(const Statements& statements) {
  return std::ranges::any_of(statements, [](const Statement& next) {
    return next.kind == Statement::Kind::Call
               ? instruction(next.call.op.opcode).family == Family::Select
               : selects(next.body);
  });
}

}  // namespace

Scratch::Scratch(const PlanRequest& request) : formula_(request.formula.value()) {
  for (const FormulaTensor& tensor : formula_.tensors) {
    const Shape shape = formula_.largest_shape(tensor);
    const BufferKind kind = &tensor == &formula_.output() ? BufferKind::Output : BufferKind::Input;
    buffers_.push_back(make_buffer(tensor.name, kind, request.from, tensor.type, shape,
                                   tensor.pitch.value_or(shape.columns),
                                   end_of(buffers_, request.from)));
  }
}

BufferId Scratch::add(const std::string& name, DataType type, std::int64_t elements, Space space) {
  const auto is_taken = [&](const std::string& wanted) {
    return std::ranges::count(buffers_, wanted, &Buffer::name) > 0;
  };
  std::string unique = formula_.own_name(name);
  for (int number = 2; is_taken(unique); ++number)
    unique = formula_.own_name(name + std::to_string(number));
  buffers_.push_back(make_buffer(unique, BufferKind::Scratch, space, type, {1, elements}, elements,
                                 space == Space::Gm ? end_of(buffers_, space) : Bytes{0}));
  return static_cast<BufferId>(buffers_.size() - 1);
}

bool Scratch::is_like(BufferId buffer, DataType type, std::int64_t elements) const {
  const Buffer& known = buffers_[static_cast<std::size_t>(buffer)];
  return known.type == type && known.shape.columns == elements;
}

BufferId Scratch::take(const std::string& name, DataType type, std::int64_t elements) {
  const auto found =
      std::ranges::find_if(free_, [&](BufferId buffer) { return is_like(buffer, type, elements); });
  if (found == free_.end()) return add(name, type, elements);
  const BufferId buffer = *found;
  free_.erase(found);
  return buffer;
}

ByteRange scratch_room(const Plan& plan, const PlanRequest& request) {
  const Bytes begin = end_of(plan.buffers, Space::Ub);
  const Bytes end = selects(plan.body) ? kSelectScratch : kUbBytes;
  return {begin, std::min(end, begin + std::min(end, request.scratch.value_or(end)))};
}

std::vector<Placement> packed_placements(const Plan& plan) {
  std::vector<Placement> placements;
  for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
    const Buffer& buffer = plan.buffers[index];
    if (buffer.space == Space::Ub && buffer.kind == BufferKind::Scratch)
      placements.push_back({index});
  }
  return placements;
}

bool place_buffers(std::span<Buffer> buffers, const std::vector<Placement>& placements,
                   ByteRange room) {
  Bytes next = room.begin;
  for (const Placement& placement : placements) {
    ByteRange& bytes = buffers[placement.buffer].bytes;
    bytes = {next + placement.gap, next + placement.gap + bytes.size()};
    next = bytes.end;
  }
  return next <= room.end;
}

void bind_operands(Plan& plan) {
  for (Call* call : calls_of(plan.body)) {
    for (Operand& operand : call->op.operands) {
      if (operand.buffer != BufferId::Raw) operand.address = plan.buffer_of(operand).bytes.begin;
    }
  }
}

}  // namespace vusim::plan
