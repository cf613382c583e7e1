// What the vendor's library keeps for one block: its buffers, queues, event ids and copy settings.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "isa/table/op.h"
#include "vusim_ascendc/abi.h"

namespace vusim::abi {

// One buffer of a queue.
struct Slot {
  enum class State : std::uint8_t { Free, Held, Enqueued };

  Local memory;
  std::int32_t queue = kNone;
  State state = State::Free;
  std::optional<Flag> pending;    // set by EnQue or FreeTensor, and not yet waited for
  SiteId changed = SiteId::None;  // the line that gave it its state
};

struct Queue {
  std::string name;
  QueueKind kind;
  std::int32_t pool = kPipePool;  // none once that pool has been reset
  std::vector<std::int32_t> slots;
  std::size_t next = 0;
  std::deque<std::int32_t> enqueued;
};

inline constexpr int kMostPipeBuffers = 64;

// The stretch of the UB that the TPipe, or a TBufPool, hands out.
struct PoolState {
  ByteRange bytes;
  Bytes next;
  int buffers = 0;
  std::int64_t most_buffers = kMostPipeBuffers;
  bool was_reset = false;
};

using CompareWords = std::array<std::uint64_t, 2>;

struct BlockState {
  void* pipe = nullptr;
  SiteId pipe_site = SiteId::None;
  SiteId earlier_pipe_site = SiteId::None;  // of one that was live when `pipe` was made
  bool has_cubes = false;                   // by its kernel's declaration; they do nothing
  std::vector<PoolState> pools;
  std::vector<Queue> queues;
  std::vector<Slot> slots;
  // For buffers that AllocTensor gave out again and that nothing has touched since.
  std::vector<Op> deferred_discards;
  std::array<bool, kFlagCount> ids_taken{};
  Bytes placed_end;              // of the highest tensor that was given its address by hand
  std::optional<Op> spare_fill;  // what InitOutput left in the spare memory

  AtomicMode atomic = AtomicMode::None;
  SiteId atomic_site = SiteId::None;
  std::optional<DataType> atomic_type;
  std::optional<ElementBits> pad_value;
  std::optional<CompareWords> left_by_select;  // see compare_register.h

  SiteId last_site = SiteId::None;
};

}  // namespace vusim::abi
