// The part of Launch that turns allocations and tensors into the trace's named Buffers.
#include <fmt/core.h>

#include "tools/ascendc/runtime/launch.h"

namespace vusim::abi {
namespace {

// Allocations get addresses far apart, so that an overrun is not blamed on a chance neighbour.
constexpr Bytes kGmSpacing{64 << 10};
// A kernel may place a new tensor in every round of a loop; beyond these only the UB bounds them.
constexpr std::size_t kMostUbBuffers = 4096;

// As many whole elements as the buffer's bytes hold.
void fit_elements(Buffer& buffer, DataType type) {
  const bool fits = type != DataType::I4 && buffer.bytes.size() % size_of(type) == Bytes{0};
  buffer.type = fits ? type : DataType::U8;
  buffer.pitch = buffer.bytes.size() / size_of(buffer.type);
  buffer.shape = {.columns = buffer.pitch};
}

}  // namespace

BufferId Launch::add_buffer(Buffer buffer) {
  if (const int uses = ++name_uses_[buffer.name]; uses > 1) buffer.name += fmt::format("_{}", uses);
  typed_.push_back(false);
  return builder_.add_buffer(std::move(buffer));
}

void Launch::name_allocation(const void* pointer, const std::string& name) {
  const Allocation* allocation = DeviceMemory::instance().find(pointer);
  if (allocation != nullptr && !name.empty()) allocation_names_.try_emplace(allocation, name);
}

BufferId Launch::add_global(Allocation& allocation, Buffer buffer) {
  buffer.space = Space::Gm;
  buffer.bytes = {gm_end_, gm_end_ + Bytes{static_cast<std::int64_t>(allocation.size)}};
  gm_end_ = align_up(buffer.bytes.end, kGmSpacing) + kGmSpacing;
  if (buffer.shape.elements() == 0) fit_elements(buffer, buffer.type);
  if (allocation.size > 0)
    machine_.gm().map(buffer.bytes.begin, {allocation.data, allocation.size});
  return gm_buffers_[&allocation] = add_buffer(std::move(buffer));
}

BufferId Launch::add_local(Buffer buffer, const Tensor* data) {
  ub_floor_ = std::max(ub_floor_, buffer.bytes.end);
  const BufferId id = add_buffer(std::move(buffer));
  typed_.back() = true;
  if (data != nullptr && !has_errors(builder_.diagnostics())) ub_data_.emplace_back(id, data);
  return id;
}

Operand Launch::gm_operand(const Global& view, SiteId site) {
  Allocation* allocation = DeviceMemory::instance().find(view.base);
  if (allocation == nullptr) {
    fail(diagnose_at(Code::OutOfBounds, site,
                     view.base == nullptr ? "this GlobalTensor points at no memory"
                                          : "this GlobalTensor points outside all device memory",
                     "give SetGlobalBuffer memory from aclrtMalloc or GmAlloc"));
  }
  const auto type = static_cast<DataType>(view.type);
  if (!gm_buffers_.contains(allocation)) {
    add_global(*allocation,
               {.name = allocation_names_.try_emplace(allocation, "global").first->second,
                .kind = allocation->written ? BufferKind::Input : BufferKind::Scratch,
                .type = type,
                .initialised = allocation->written,
                .site = launch_site_});
  }
  const BufferId id = gm_buffers_[allocation];
  const Bytes offset{static_cast<std::byte*>(view.base) - allocation->data + view.offset};
  return {
      .address = trace()[id].bytes.begin + offset, .buffer = id, .space = Space::Gm, .type = type};
}

BufferId Launch::ub_buffer(const std::string& name, ByteRange bytes, SiteId site) {
  const auto known = ub_buffers_.find({site, bytes.begin, bytes.end});
  if (known != ub_buffers_.end()) return known->second;
  const bool fits = bytes.end <= kUbBytes;
  if (fits && ub_buffers_.size() == kMostUbBuffers) return BufferId::Raw;
  Buffer buffer{.name = name, .bytes = bytes, .site = site};
  fit_elements(buffer, DataType::U8);
  const BufferId id = add_buffer(std::move(buffer));
  if (!fits) {
    cut_short_ = true;  // the builder has reported it
    throw BlockAbandoned{};
  }
  return ub_buffers_[{site, bytes.begin, bytes.end}] = id;
}

void Launch::give_type(BufferId id, DataType type) {
  const auto index = static_cast<std::size_t>(id);
  if (id == BufferId::Raw || typed_[index]) return;
  typed_[index] = true;
  fit_elements(trace().buffers[index], type);
}

}  // namespace vusim::abi
