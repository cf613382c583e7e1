#include "tools/ascendc/runtime/memory/program_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <set>

namespace vusim::abi {
namespace {

// The padding behind a buffer must not become part of its tensor, so its last page is copied.
std::size_t in_whole_pages(std::size_t bytes) { return bytes - bytes % getpagesize(); }

// Touching the pages first takes as long as a kernel's arithmetic, so another host core does that.
std::future<int> lay_over(const Allocation& allocation, const SharedPages& pages, int sharing) {
  if (mmap(allocation.data, in_whole_pages(allocation.size), PROT_READ | PROT_WRITE,
           sharing | MAP_FIXED, pages.descriptor, 0) == MAP_FAILED) {
    throw std::bad_alloc();
  }
  return std::async(madvise, allocation.data, in_whole_pages(allocation.size),
                    sharing == MAP_SHARED ? MADV_POPULATE_WRITE : MADV_POPULATE_READ);
}

}  // namespace

ProgramMemory::ProgramMemory(const Job& job, Recording& recording) : recording_(recording) {
  const std::vector<Buffer>& buffers = job.launches.buffers;
  std::vector<BufferId> global;
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    const BufferId id = recording.declare(buffers[index], job.inputs[index].get());
    if (buffers[index].space == Space::Gm) global.push_back(id);
  }
  const Trace& trace = recording.trace();
  std::ranges::stable_sort(global, {}, [&](BufferId id) { return trace[id].bytes.begin; });
  std::set<BufferId> loaded;
  // Buffers that `@` lays over each other share one allocation.
  for (auto first = global.begin(), end = first; first != global.end(); first = end) {
    ByteRange bytes = trace[*first].bytes;
    for (; end != global.end() && trace[*end].bytes.begin < bytes.end; ++end) {
      bytes.end = std::max(bytes.end, trace[*end].bytes.end);
    }
    const Allocation& allocation = allocate(bytes.size());
    recording.attach(allocation, bytes, {first, end});
    if (end - first == 1 && trace[*first].dense() && share(job, *first, allocation)) {
      loaded.insert(*first);
    }
    for (auto id = first; id != end; ++id) {
      starts_[*id] = allocation.data + (trace[*id].bytes.begin - bytes.begin).count();
    }
  }
  for (const auto& [id, start] : starts_) {
    const std::shared_ptr<const Tensor>& data = job.inputs[static_cast<std::size_t>(id)];
    if (data && !loaded.contains(id)) recording.machine().load(trace[id], *data);
  }
}

bool ProgramMemory::share(const Job& job, BufferId id, const Allocation& allocation) {
  if (const Tensor* input = job.inputs[static_cast<std::size_t>(id)].get()) {
    if (input->bytes.shared() == nullptr) return false;
    prefaults_.push_back(lay_over(allocation, *input->bytes.shared(), MAP_PRIVATE));
    const std::size_t mapped = in_whole_pages(allocation.size);
    std::copy(input->bytes.begin() + mapped, input->bytes.end(), allocation.data + mapped);
    return true;
  }
  if (allocation.size < kBytesWorthSharing || std::ranges::count(job.wanted, id) == 0) return false;
  std::unique_ptr<SharedPages> pages = SharedPages::make(allocation.size);
  if (!pages) return false;
  prefaults_.push_back(lay_over(allocation, *pages, MAP_SHARED));
  shared_outputs_[id] = TensorBytes(std::move(pages));
  return true;
}

Tensor ProgramMemory::take(const Buffer& buffer, BufferId id) {
  auto shared = shared_outputs_.extract(id);
  if (!shared) return recording_.machine().fetch(buffer);
  TensorBytes& bytes = shared.mapped();
  const std::size_t mapped = in_whole_pages(bytes.size());
  std::copy(starts_[id] + mapped, starts_[id] + bytes.size(), bytes.begin() + mapped);
  return {buffer.type, buffer.shape, std::move(bytes)};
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
