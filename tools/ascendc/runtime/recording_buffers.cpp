// The part of Recording that turns allocations and tensors into the trace's named Buffers.
#include <fmt/core.h>

#include <algorithm>
#include "isa/table/footprint.h"
#include "isa/trace/data_cache.h"
#include "tools/ascendc/runtime/recording.h"

namespace vusim::abi {
namespace {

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

BufferId Recording::add_buffer(Buffer buffer) {
  if (const int uses = ++name_uses_[buffer.name]; uses > 1) buffer.name += fmt::format("_{}", uses);
  typed_.push_back(false);
  return builder_.add_buffer(std::move(buffer));
}

void Recording::name_allocation(const void* pointer, const std::string& name) {
  const Allocation* allocation = DeviceMemory::instance().find(pointer);
  if (allocation == nullptr) tables_.note_host_pointer(pointer);
  if (allocation != nullptr && !name.empty()) allocation_names_.try_emplace(allocation->id, name);
}

BufferId Recording::declare(Buffer buffer, const Tensor* data) {
  const bool is_local = buffer.space == Space::Ub;
  if (is_local) ub_floor_ = std::max(ub_floor_, buffer.bytes.end);
  const BufferId id = add_buffer(std::move(buffer));
  typed_.back() = true;
  if (is_local && data != nullptr) ub_data_.emplace_back(id, data);
  return id;
}

void Recording::attach(const Allocation& allocation, ByteRange bytes,
                       std::vector<BufferId> buffers) {
  gm_end_ = std::max(gm_end_, align_up(bytes.end, kAllocationSpacing) + kAllocationSpacing);
  if (allocation.size > 0) machine_.gm().map(bytes.begin, {allocation.data, allocation.size});
  attachments_[allocation.id] = {bytes.begin, std::move(buffers)};
  if (!allocation.unwritten) return;
  allocation.unwritten->note_access();
  unwritten_[bytes.begin] = allocation.unwritten;
}

// The checker takes all of gm to be defined, so it is told of each exception just before its read.
void Recording::follow_unwritten(CoreIndex core, const Op& op) {
  const Role role = writes_gm(op) ? Role::Dst : Role::Src0;
  const auto after = unwritten_.upper_bound(op[role].address);
  if (after == unwritten_.begin() || !std::prev(after)->second->any()) return;
  const Bytes base = std::prev(after)->first;
  UnwrittenBytes& unwritten = *std::prev(after)->second;
  const BufferId id = op[role].buffer;
  if (id != BufferId::Raw && trace()[id].bytes.begin != base) return;  // it will be refused
  footprint_of(op, role).for_each_run([&](ByteRange run) {
    const ByteRange bytes{run.begin - base, run.end - base};
    const bool reads = role == Role::Src0 || reads_destination(op);
    for (const ByteRange part : reads ? unwritten.among(bytes) : std::vector<ByteRange>{}) {
      Op discard = make_op(Opcode::Discard);
      discard[Role::Dst] = op[role];
      discard[Role::Dst].address = base + part.begin;
      discard.scalar = part.size().count();
      discard.site = op.site;
      builder_.issue(core, discard, frame_);
    }
    if (role == Role::Dst) unwritten.write(bytes);
  });
}

BufferId Recording::add_global(const Allocation& allocation, Buffer buffer) {
  const ByteRange bytes{gm_end_, gm_end_ + Bytes{static_cast<std::int64_t>(allocation.size)}};
  buffer.space = Space::Gm;
  buffer.bytes = bytes;
  fit_elements(buffer, buffer.type);
  const BufferId id = add_buffer(std::move(buffer));
  attach(allocation, bytes, {id});
  if (is_of_program_ && id != BufferId::Raw && trace()[id].initialised) {
    further_inputs_.push_back({id, machine_.fetch(trace()[id])});
  }
  return id;
}

Operand Recording::gm_operand(Allocation& allocation, const Global& view, SiteId launch_site) {
  const auto type = static_cast<DataType>(view.type);
  if (!attachments_.contains(allocation.id)) {
    const bool written = std::exchange(allocation.written, true);
    add_global(allocation,
               {.name = allocation_names_.try_emplace(allocation.id, "global").first->second,
                .kind = written ? BufferKind::Input : BufferKind::Scratch,
                .type = type,
                .initialised = written,
                .site = launch_site});
  }
  const Attachment& attachment = attachments_[allocation.id];
  const Bytes base =
      attachment.address + Bytes{static_cast<std::byte*>(view.base) - allocation.data};
  // A pointer does not tell which of several buffers at its place is meant, so the longest is.
  const BufferId id = std::ranges::max(attachment.buffers, {}, [&](BufferId buffer) {
    const ByteRange bytes = buffer == BufferId::Raw ? ByteRange{} : trace()[buffer].bytes;
    return std::pair(bytes.begin <= base, bytes.end);
  });
  return {.address = base + Bytes{view.offset}, .buffer = id, .space = Space::Gm, .type = type};
}

std::optional<Operand> Recording::table_operand(Global view, SiteId launch_site) {
  StaticTables::Table* table = tables_.find(view.base);
  if (table == nullptr) return std::nullopt;
  allocation_names_.try_emplace(table->allocation.id, table->name);
  view.base = table->allocation.data + (static_cast<std::byte*>(view.base) - table->start);
  return gm_operand(table->allocation, view, launch_site);
}

BufferId Recording::ub_buffer(const std::string& name, ByteRange bytes, SiteId site) {
  const auto known = ub_buffers_.find({site, bytes.begin, bytes.end});
  if (known != ub_buffers_.end()) return known->second;
  const bool fits = bytes.end <= kUbBytes;
  if (fits && ub_buffers_.size() == kMostUbBuffers) return BufferId::Raw;
  Buffer buffer{.name = name, .bytes = bytes, .site = site};
  fit_elements(buffer, DataType::U8);
  return ub_buffers_[{site, bytes.begin, bytes.end}] = add_buffer(std::move(buffer));
}

void Recording::give_type(BufferId id, DataType type) {
  const auto index = static_cast<std::size_t>(id);
  if (id == BufferId::Raw || typed_[index]) return;
  typed_[index] = true;
  fit_elements(trace().buffers[index], type);
}

}  // namespace vusim::abi
