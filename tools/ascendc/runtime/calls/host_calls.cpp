// The host runtime's memory calls. Samples seldom test what these return, so a call that fails
// also says why.
#include <fmt/core.h>

#include <cstdlib>
#include <cstring>

#include <set>
#include "acl/acl.h"
#include "isa/numbers/data_type.h"
#include "tools/ascendc/runtime/memory/device_memory.h"
#include "tools/ascendc/runtime/scheduler.h"
#include "tools/ascendc/runtime/session.h"

namespace vusim::abi {
namespace {

aclError refuse_host_call(Code code, std::string message, std::string fix) {
  Session::instance().report({diagnose(code, Place{}, std::move(message), std::move(fix))});
  return code == Code::Limit ? ACL_ERROR_BAD_ALLOC : ACL_ERROR_INVALID_PARAM;
}

// A program may count on the refusal, so it only warns.
aclError refuse_argument(std::string_view call, std::string_view argument, std::string fix) {
  return refuse_host_call(
      Code::Unportable,
      fmt::format("{} refuses {} with ACL_ERROR_INVALID_PARAM, as on a device", call, argument),
      std::move(fix));
}

aclError refuse_nothing(std::string_view call) {
  return refuse_argument(call, "a size of 0", "allocate only what has a size");
}

aclError refuse_allocation(std::string_view call, std::size_t bytes) {
  return refuse_host_call(Code::Limit, fmt::format("{} cannot get {} bytes", call, bytes),
                          "allocate less");
}

// Host memory has no known size, so only device memory is checked.
aclError check_host_access(std::string_view call, const void* memory, std::size_t bytes) {
  if (memory == nullptr) {
    return refuse_host_call(Code::OutOfBounds, fmt::format("{} is given a null pointer", call),
                            "allocate the memory first");
  }
  const Allocation* allocation = DeviceMemory::instance().find(memory);
  if (allocation == nullptr) return ACL_SUCCESS;
  const std::size_t offset = static_cast<const std::byte*>(memory) - allocation->data;
  const std::size_t padded = padded_end(Bytes{static_cast<std::int64_t>(allocation->size)}).count();
  if (offset <= padded && bytes <= padded - offset) return ACL_SUCCESS;
  return refuse_host_call(
      Code::OutOfBounds,
      fmt::format("{} touches {} bytes at offset {} of an allocation of {}", call, bytes,
                  static_cast<std::ptrdiff_t>(offset), allocation->size),
      "allocate more, or move less");
}

aclError prepare_host_write(std::string_view call, void* memory, std::size_t capacity,
                            std::size_t bytes) {
  if (bytes > capacity) {
    return refuse_host_call(
        Code::OutOfBounds,
        fmt::format("{} is to write {} bytes where it is told that {} fit", call, bytes, capacity),
        "pass the destination's size as the second argument");
  }
  if (Allocation* allocation = DeviceMemory::instance().find(memory)) allocation->written = true;
  return check_host_access(call, memory, bytes);
}

// A kernel's own thread must not wait for its launch.
std::unique_lock<std::mutex> between_launches() {
  if (Scheduler::on_block_thread()) return {};
  return std::unique_lock(Session::launching);
}

// Bytes that a host call touches. Only those in an allocation of `aclrtMalloc` have `unwritten`.
struct HostAccess {
  UnwrittenBytes* unwritten = nullptr;
  ByteRange bytes;
};

HostAccess host_access(const void* memory, std::size_t size) {
  const Allocation* allocation = DeviceMemory::instance().find(memory);
  if (allocation == nullptr) return {};
  const Bytes begin{static_cast<const std::byte*>(memory) - allocation->data};
  return {allocation->unwritten.get(), {begin, begin + Bytes{static_cast<std::int64_t>(size)}}};
}

void report_unwritten_copy(const HostAccess& source, const std::vector<ByteRange>& parts,
                           Caller at) {
  static std::set<std::pair<std::string, int>> reported;
  if (parts.empty() || !Session::instance().options().check ||
      !reported.emplace(at.file(), at.line()).second) {
    return;
  }
  Bytes count;
  for (const ByteRange part : parts) count += part.size();
  Diagnostic warning = diagnose(
      Code::Uninitialised, read_site(at),
      fmt::format("aclrtMemcpy fetches {} bytes that nothing wrote, from byte {} of an allocation "
                  "of {}; on a device they hold whatever was there before",
                  count.count(), parts.front().begin.count(), source.unwritten->size().count()),
      "make the kernel write every result (look at the tail, and at the counts of tiles and "
      "cores), clear the memory with aclrtMemset, or fetch less");
  warning.severity = Severity::Warning;
  Session::instance().report({std::move(warning)});
}

void follow_host_copy(void* dst, const void* src, std::size_t size, Caller at) {
  const std::unique_lock lock = between_launches();
  const HostAccess from = host_access(src, size);
  const HostAccess to = host_access(dst, size);
  const std::vector<ByteRange> parts =
      from.unwritten != nullptr ? from.unwritten->among(from.bytes) : std::vector<ByteRange>{};
  if (to.unwritten == nullptr) return report_unwritten_copy(from, parts, at);
  to.unwritten->write(to.bytes);
  const Bytes shift = to.bytes.begin - from.bytes.begin;
  for (const ByteRange part : parts) to.unwritten->spoil({part.begin + shift, part.end + shift});
}

aclError free_device_memory(std::string_view call, void* memory) {
  if (memory == nullptr) return ACL_ERROR_INVALID_PARAM;
  if (DeviceMemory::instance().release(memory)) return ACL_SUCCESS;
  return refuse_host_call(Code::OutOfBounds,
                          fmt::format("{} is given memory that is not a live allocation", call),
                          "free each device allocation once, by the pointer that it came with");
}

}  // namespace

aclError require_argument(const void* argument, const char* call) {
  if (argument != nullptr) return ACL_SUCCESS;
  return refuse_argument(call, "a null argument",
                         "leave the call out, or create what it takes first");
}

void* allocate_shared(std::size_t bytes) {
  Allocation* allocation = DeviceMemory::instance().allocate(bytes);
  if (allocation == nullptr)
    Session::instance().quit({diagnose(
        Code::Limit, Place{}, fmt::format("GmAlloc cannot get {} bytes", bytes), "allocate less")});
  allocation->written = true;
  return allocation->data;
}

void free_shared(void* memory) { free_device_memory("GmFree", memory); }

extern "C" {

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
aclError aclrtMalloc(void** memory, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  if (memory == nullptr) return check_host_access("aclrtMalloc", memory, 0);
  if (bytes == 0) return refuse_nothing("aclrtMalloc");
  Allocation* allocation = DeviceMemory::instance().allocate(bytes);
  *memory = allocation != nullptr ? allocation->data : nullptr;
  if (allocation == nullptr) return refuse_allocation("aclrtMalloc", bytes);
  allocation->unwritten = std::make_shared<UnwrittenBytes>(std::span(allocation->data, bytes));
  return ACL_SUCCESS;
}

aclError aclrtFree(void* memory) { return free_device_memory("aclrtFree", memory); }

aclError aclrtMallocHost(void** memory, size_t bytes) {
  if (memory == nullptr) return check_host_access("aclrtMallocHost", memory, 0);
  if (bytes == 0) return refuse_nothing("aclrtMallocHost");
  *memory = std::calloc(bytes, 1);
  return *memory != nullptr ? ACL_SUCCESS : refuse_allocation("aclrtMallocHost", bytes);
}

aclError aclrtFreeHost(void* memory) {
  if (memory == nullptr || DeviceMemory::instance().find(memory) != nullptr)
    return ACL_ERROR_INVALID_PARAM;
  std::free(memory);
  return ACL_SUCCESS;
}

aclError aclrtMemset(void* memory, size_t capacity, int32_t value, size_t bytes) {
  if (bytes == 0) return ACL_SUCCESS;
  const aclError error = prepare_host_write("aclrtMemset", memory, capacity, bytes);
  if (error != ACL_SUCCESS) return error;
  if (const HostAccess to = host_access(memory, bytes); to.unwritten != nullptr) {
    const std::unique_lock lock = between_launches();
    to.unwritten->write(to.bytes);
  }
  std::memset(memory, value, bytes);
  return error;
}

aclError aclrtMemcpy(void* dst, size_t capacity, const void* src, size_t bytes,
                     aclrtMemcpyKind /*kind*/, Caller at) {
  if (bytes == 0) return ACL_SUCCESS;
  aclError error = check_host_access("aclrtMemcpy", src, bytes);
  if (error == ACL_SUCCESS) error = prepare_host_write("aclrtMemcpy", dst, capacity, bytes);
  if (error != ACL_SUCCESS) return error;
  follow_host_copy(dst, src, bytes, at);
  std::memmove(dst, src, bytes);
  return error;
}

aclError aclrtSynchronizeDevice() {
  return std::exchange(Session::instance().device_fault, false) ? ACL_ERROR_RT_VECTOR_CORE_EXCEPTION
                                                                : ACL_SUCCESS;
}

float aclFloat16ToFloat(aclFloat16 value) {
  return static_cast<float>(decode(DataType::F16, value));
}

aclFloat16 aclFloatToFloat16(float value) {
  return static_cast<aclFloat16>(encode(DataType::F16, value));
}
// NOLINTEND(readability-identifier-naming)

}  // extern "C"

}  // namespace vusim::abi
