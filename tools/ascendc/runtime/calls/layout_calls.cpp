// The layout of the Unified Buffer: TPipe, TBufPool, TBuf and tensors placed by hand.
#include <fmt/core.h>

#include <algorithm>

#include "tools/ascendc/runtime/calls/queues.h"
#include "tools/ascendc/runtime/scalar_meter.h"

namespace vusim::abi {
namespace {

constexpr int kMostPoolBuffers = 16;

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
  PoolState& state = checked_pool(call, pool);
  state.next = state.bytes.begin;
  state.buffers = 0;
}

// Its queues keep their buffers, and may be used again.
void reset_buffer_pool(Call& call, std::int32_t pool) {
  rest_queues(call, pool);
  empty_pool(call, pool);
  checked_pool(call, pool).was_reset = true;
}

// Not when it is made, since it may yet become a copy of the first.
void refuse_second_pipe(Call& call) {
  const SiteId first = std::exchange(call.block().earlier_pipe_site, SiteId::None);
  if (first == SiteId::None) return;
  const SiteId second = call.block().pipe_site;
  call.recording().note(Code::QueueMisuse, second, [&] {
    Diagnostic error = call.launch().diagnose_at(
        Code::QueueMisuse, second,
        "a kernel may have one TPipe at a time, and a second can hang the device",
        "pass the first one on by reference, or call its Destroy first");
    relate(error, call.launch().sites()[first], "the first is made here");
    return error;
  });
}

void count_buffer(Call& call, std::int32_t pool) {
  refuse_second_pipe(call);
  PoolState& state = checked_pool(call, pool);
  const bool too_many = ++state.buffers > state.most_buffers;
  if (pool == kPipePool) {
    if (!too_many) return;
    call.fail(Code::QueueMisuse, fmt::format("a TPipe has at most {} buffers", kMostPipeBuffers),
              "merge some buffers, and take views of them");
  }
  if (too_many) {
    call.note(Code::QueueMisuse,
              fmt::format("this TBufPool keeps track of {} buffers, and this is one more",
                          state.most_buffers),
              fmt::format("raise its second template argument, to at most {}", kMostPoolBuffers));
  } else if (state.buffers > kMostPoolBuffers) {
    call.note(Code::Unportable,
              fmt::format("the vendor's TBufPool has at most {} buffers", kMostPoolBuffers),
              "merge some buffers, and take views of them");
  }
  if (state.was_reset && state.bytes.begin > call.recording().ub_floor()) {
    call.note(Code::Unportable,
              "the vendor's Reset also forgets where a TBufPool lies, so on a device its new "
              "buffers start at address 0",
              "go on with the buffers that it had, or call InitBufPool for it again");
  }
}

void restart_pipe(Call& call) {
  retire_queues(call, kPipePool);
  empty_pool(call, kPipePool);
  call.block().ids_taken = {};
  call.block().atomic = AtomicMode::None;
  call.restore_mask();
}

void check_view(Call& call, const Local& buffer, std::int64_t offset, std::int64_t bytes) {
  if (offset + bytes > buffer.bytes) {
    call.note(
        Code::Unportable,
        fmt::format(
            "this tensor ends at byte {} of a TBuf of {}, which the vendor's debug build refuses",
            offset + bytes, buffer.bytes),
        "ask for fewer elements, or give InitBuffer more bytes");
  } else if (offset % kBlockBytes.count() != 0) {
    call.note(Code::Unportable,
              fmt::format("the vendor's GetWithOffset takes only multiples of 32 bytes, and not {}",
                          offset),
              "round the offset down, and index the tensor for the rest");
  }
}

}  // namespace

std::string name_at(Call& call, const std::string& fallback) {
  const std::string name = declared_name(call.launch().sites()[call.site()].text);
  return name.empty() ? fallback : name;
}

Local take_memory(Call& call, std::int32_t pool, const std::string& name, std::int64_t bytes) {
  count_buffer(call, pool);
  const ByteRange range = take_range(call, pool, bytes);
  const BufferId id = call.launch().ub_buffer(name, range, call.site());
  return {range.begin.count(), range.size().count(), static_cast<std::int32_t>(id)};
}

void open_pipe(void* pipe, Caller at) {
  meter::note_set_up();
  enter(at, [&](Call& call) {
    BlockState& block = call.block();
    refuse_second_pipe(call);
    if (block.pipe != nullptr && block.pipe != pipe) block.earlier_pipe_site = block.pipe_site;
    block.pipe = pipe;
    block.pipe_site = call.site();
    restart_pipe(call);
  });
}

// Shipped operators keep the kernel's pipe in a member this way.
void overwrite_pipe(void* pipe, Caller at) {
  if (current_pipe() != pipe) return;
  enter(at, [&](Call& call) {
    if (std::exchange(call.block().earlier_pipe_site, SiteId::None) == SiteId::None) return;
    call.note(Code::Unportable,
              "this TPipe becomes a copy of another, and the vendor's documents allow only one",
              "keep a pointer or a reference to the first");
  });
}

void close_pipe(void* pipe, bool drain, Caller at) {
  // The destructor also runs after Destroy, and for a copy.
  if (current_pipe() != pipe) return;
  enter(at, [&](Call& call) {
    refuse_second_pipe(call);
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
  enter(at, [&](Call& call) {
    pool == kPipePool ? restart_pipe(call) : reset_buffer_pool(call, pool);
  });
}

// One that shares another's memory has that one's length, whatever it asks for.
std::int32_t make_pool(std::int32_t parent, std::int64_t bytes, std::int64_t most_buffers,
                       std::int32_t shared, Caller at) {
  return enter(at, [&](Call& call) {
    const ByteRange range =
        shared == kNone ? take_range(call, parent, bytes) : checked_pool(call, shared).bytes;
    if (Bytes{bytes} > range.size()) {
      call.note(Code::Unportable,
                fmt::format("a TBufPool may not be longer than the one that it shares, and this "
                            "has {} bytes where that has {}",
                            bytes, range.size().count()),
                "make the first pool the longest");
    }
    std::vector<PoolState>& pools = call.block().pools;
    pools.push_back({.bytes = range, .next = range.begin, .most_buffers = most_buffers});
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
      check_view(call, buffer, offset, bytes);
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
