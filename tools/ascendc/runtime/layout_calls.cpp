// The layout of the Unified Buffer: TPipe, TBufPool, TBuf and tensors placed by hand.
#include <fmt/core.h>

#include <algorithm>

#include "tools/ascendc/runtime/queues.h"
#include "tools/ascendc/runtime/scalar_meter.h"

namespace vusim::abi {
namespace {

constexpr int kMostPipeBuffers = 64;

PoolState& checked_pool(Call& call, std::int32_t pool) {
  if (pool < 0 || pool >= std::ssize(call.block().pools)) {
    call.fail(Code::QueueMisuse, "this TBufPool has no memory", "call InitBufPool for it first");
  }
  return call.block().pools[pool];
}

ByteRange take_range(Call& call, std::int32_t pool, std::int64_t bytes) {
  PoolState& state = checked_pool(call, pool);
  const ByteRange range{state.next, state.next + align_up(Bytes{bytes}, kBlockBytes)};
  // A buffer that overflows the UB itself is reported with the whole layout.
  if (pool != kPipePool && range.end > state.bytes.end) {
    call.fail(Code::UbOverflow,
              fmt::format("this buffer ends {} bytes beyond its TBufPool of {} bytes",
                          (range.end - state.bytes.end).count(), state.bytes.size().count()),
              "give InitBufPool more bytes, or Reset the pool first");
  }
  state.next = range.end;
  return range;
}

void empty_pool(Call& call, std::int32_t pool) {
  retire_queues(call, pool);
  PoolState& state = checked_pool(call, pool);
  state.next = state.bytes.begin;
  state.buffers = 0;
}

void restart_pipe(Call& call) {
  empty_pool(call, kPipePool);
  call.block().ids_taken = {};
  call.block().atomic = AtomicMode::None;
  call.restore_mask();
}

}  // namespace

std::string name_at(Call& call, const std::string& fallback) {
  const std::string name = declared_name(call.launch().sites()[call.site()].text);
  return name.empty() ? fallback : name;
}

Local take_memory(Call& call, std::int32_t pool, const std::string& name, std::int64_t bytes) {
  if (++checked_pool(call, pool).buffers > kMostPipeBuffers) {
    call.fail(Code::QueueMisuse, fmt::format("a TPipe has at most {} buffers", kMostPipeBuffers),
              "merge some buffers, and take views of them");
  }
  const ByteRange range = take_range(call, pool, bytes);
  const BufferId id = call.launch().ub_buffer(name, range, call.site());
  return {range.begin.count(), range.size().count(), static_cast<std::int32_t>(id)};
}

void open_pipe(void* pipe, Caller at) {
  meter::note_set_up();
  enter(at, [&](Call& call) {
    call.block().pipe = pipe;
    restart_pipe(call);
  });
}

void close_pipe(void* pipe, bool drain, Caller at) {
  // The destructor also runs after Destroy, and for a copy.
  if (current_pipe() != pipe) return;
  enter(at, [&](Call& call) {
    call.block().pipe = nullptr;
    for (std::int32_t pool = 0; pool < std::ssize(call.block().pools); ++pool) {
      retire_queues(call, pool);
    }
    if (drain) call.barrier(Pipe::All);
  });
}

void* current_pipe() {
  Launch* launch = Launch::current();
  return launch != nullptr ? launch->block().pipe : nullptr;
}

void reset_pool(std::int32_t pool, Caller at) {
  enter(at, [&](Call& call) { pool == kPipePool ? restart_pipe(call) : empty_pool(call, pool); });
}

std::int32_t make_pool(std::int32_t parent, std::int64_t bytes, std::int32_t shared, Caller at) {
  return enter(at, [&](Call& call) {
    const Bytes begin = shared == kNone ? take_range(call, parent, bytes).begin
                                        : checked_pool(call, shared).bytes.begin;
    std::vector<PoolState>& pools = call.block().pools;
    pools.push_back({{begin, begin + align_up(Bytes{bytes}, kBlockBytes)}, begin});
    return static_cast<std::int32_t>(pools.size() - 1);
  });
}

Local place_tensor(Type type, std::int64_t address, std::int64_t bytes, Caller at) {
  return enter(at, [&](Call& call) {
    const ByteRange range{Bytes{address}, align_up(Bytes{address + bytes}, kBlockBytes)};
    const BufferId id = call.launch().ub_buffer(name_at(call, "tensor"), range, call.site());
    call.recording().give_type(id, static_cast<DataType>(type));
    call.block().placed_end = std::max(call.block().placed_end, range.end);
    return Local{address, bytes, static_cast<std::int32_t>(id), kNone, type};
  });
}

Local make_buffer(std::int32_t pool, std::int64_t bytes, Caller at) {
  meter::note_queue_call();
  return enter(at,
               [&](Call& call) { return take_memory(call, pool, name_at(call, "buffer"), bytes); });
}

// A TBuf without memory gives a tensor without any, which is an error only if it is used.
Local view_buffer(const Local& buffer, Type type, std::int64_t offset, std::int64_t bytes,
                  Caller at) {
  return enter(at, [&](Call& call) {
    if (buffer.buffer != kNone) {
      call.recording().give_type(static_cast<BufferId>(buffer.buffer), static_cast<DataType>(type));
    }
    return Local{buffer.address + offset, bytes, buffer.buffer, kNone, type};
  });
}

Local view_at(std::int64_t address) {
  return {address, kUbBytes.count() - address, static_cast<std::int32_t>(BufferId::Raw)};
}

Local spare_memory(Type type, Caller at) {
  return enter(at, [&](Call& call) { return call.spare_memory(type); });
}

}  // namespace vusim::abi
