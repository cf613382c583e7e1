#include "tools/ascendc/runtime/program_memory.h"

#include <algorithm>

namespace vusim::abi {

ProgramMemory::ProgramMemory(const Job& job, Recording& recording) : recording_(recording) {
  const std::vector<Buffer>& buffers = job.launches.buffers;
  std::vector<BufferId> global;
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    const BufferId id = recording.declare(buffers[index], job.inputs[index].get());
    if (buffers[index].space == Space::Gm) global.push_back(id);
  }
  const Trace& trace = recording.trace();
  std::ranges::stable_sort(global, {}, [&](BufferId id) { return trace[id].bytes.begin; });
  // Buffers that `@` lays over each other share one allocation.
  for (auto first = global.begin(), end = first; first != global.end(); first = end) {
    ByteRange bytes = trace[*first].bytes;
    for (; end != global.end() && trace[*end].bytes.begin < bytes.end; ++end) {
      bytes.end = std::max(bytes.end, trace[*end].bytes.end);
    }
    const Allocation& allocation = allocate(bytes.size());
    recording.attach(allocation, bytes, {first, end});
    for (auto id = first; id != end; ++id) {
      starts_[*id] = allocation.data + (trace[*id].bytes.begin - bytes.begin).count();
    }
  }
  for (const auto& [id, start] : starts_) {
    const std::shared_ptr<const Tensor>& data = job.inputs[static_cast<std::size_t>(id)];
    if (data) recording.machine().load(trace[id], *data);
  }
}

const Allocation& ProgramMemory::allocate(Bytes size) {
  Allocation* allocation = DeviceMemory::instance().allocate(size.count());
  if (allocation == nullptr) throw std::bad_alloc();
  return *allocations_.emplace_back(allocation);
}

Argument ProgramMemory::argument(const LaunchValue& value) {
  const Buffer& buffer = recording_.trace()[value.buffer];
  const std::int64_t bytes = (buffer.bytes.size() - value.offset).count();
  if (buffer.space == Space::Gm) return {starts_[value.buffer] + value.offset.count(), bytes};
  return {.local = {(buffer.bytes.begin + value.offset).count(), bytes,
                    static_cast<std::int32_t>(value.buffer)}};
}

Argument ProgramMemory::add_tiling(const std::string& name, const std::vector<std::byte>& bytes,
                                   SiteId site) {
  const Allocation& allocation = allocate(Bytes{std::ssize(bytes)});
  std::ranges::copy(bytes, allocation.data);
  recording_.add_global(allocation,
                        {.name = name, .type = DataType::U8, .initialised = true, .site = site});
  return {allocation.data, std::ssize(bytes)};
}

Argument ProgramMemory::add_list(const std::string& name, const std::vector<LaunchValue>& buffers,
                                 SiteId site) {
  const Trace& trace = recording_.trace();
  int rank = 1;  // one for all
  for (const LaunchValue& member : buffers)
    rank = std::max(rank, trace[member.buffer].shape.rank());
  std::vector<std::uint64_t> words{0};
  for (std::uint64_t index = 0; index < buffers.size(); ++index) {
    const std::vector<std::int64_t> dimensions = trace[buffers[index].buffer].shape.dimensions();
    words.push_back(index << 32 | rank);
    words.insert(words.end(), rank - dimensions.size(), 1);
    words.insert(words.end(), dimensions.begin(), dimensions.end());
  }
  words.front() = words.size() * sizeof(std::uint64_t);  // where the addresses start
  for (const LaunchValue& member : buffers) {
    words.push_back(reinterpret_cast<std::uintptr_t>(argument(member).data));
  }
  const std::span<const std::byte> bytes = std::as_bytes(std::span(words));
  return add_tiling(name + "_list", {bytes.begin(), bytes.end()}, site);
}

}  // namespace vusim::abi
