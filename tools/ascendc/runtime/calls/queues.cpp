// TQue: the flags that its calls set and wait for, and the rules that they must keep.
#include "tools/ascendc/runtime/calls/queues.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "tools/ascendc/runtime/scalar_meter.h"

namespace vusim::abi {
namespace {

Queue& checked_queue(Call& call, std::int32_t id) {
  std::vector<Queue>& queues = call.block().queues;
  if (id < 0 || id >= std::ssize(queues)) {
    call.fail(Code::QueueMisuse, "this queue has no buffers", "call InitBuffer for it first");
  }
  if (queues[id].pool == kNone) {
    call.fail(
        Code::QueueMisuse,
        fmt::format("{} lost its buffers when its TPipe was reset or destroyed", queues[id].name),
        "call InitBuffer for it again");
  }
  return queues[id];
}

[[noreturn]] void fail_over_slot(Call& call, const Slot& slot, std::string message,
                                 std::string fix) {
  constexpr const char* kLabels[] = {"freed here", "taken here", "enqueued here"};
  Diagnostic error = call.finding(Code::QueueMisuse, std::move(message), std::move(fix));
  if (slot.changed != SiteId::None) {
    relate(error, call.launch().sites()[slot.changed], kLabels[static_cast<int>(slot.state)]);
  }
  call.launch().fail(std::move(error));
}

// The buffer behind a tensor that the kernel hands back, which it must hold.
Slot& held_slot(Call& call, const Queue& queue, const Local& tensor, std::string_view verb) {
  if (tensor.slot < 0 || tensor.slot >= std::ssize(call.block().slots)) {
    call.fail(Code::QueueMisuse, fmt::format("{} is given a tensor that came from no queue", verb),
              fmt::format("take it from {} with AllocTensor or DeQue", queue.name));
  }
  Slot& slot = call.block().slots[tensor.slot];
  if (slot.state == Slot::State::Free) {
    fail_over_slot(call, slot, fmt::format("{} is given a tensor that is already freed", verb),
                   "call FreeTensor once for each AllocTensor, after the tensor's last use");
  }
  if (slot.state == Slot::State::Enqueued) {
    fail_over_slot(call, slot, fmt::format("{} is given a tensor that is still enqueued", verb),
                   "take it out with DeQue first");
  }
  const Queue& owner = call.block().queues[slot.queue];
  if (&owner != &queue) {
    call.note(Code::QueueMisuse,
              fmt::format("{} of {} is given a tensor of {}", verb, queue.name, owner.name),
              fmt::format("give it back to {}", owner.name));
  }
  return slot;
}

void signal_slot(Call& call, Slot& slot, Unit from, Unit to, Slot::State state) {
  const Flag flag = call.free_flag(static_cast<Pipe>(from), static_cast<Pipe>(to));
  call.block().ids_taken[index_of(flag)] = true;
  call.issue_flag(Opcode::SetFlag, flag);
  slot.pending = flag;
  slot.state = state;
  slot.changed = call.site();
}

void await_slot(Call& call, Slot& slot) {
  if (!slot.pending) return;
  call.issue_flag(Opcode::WaitFlag, *slot.pending);
  call.block().ids_taken[index_of(*slot.pending)] = false;
  slot.pending.reset();
}

Local take_slot(Call& call, Slot& slot, Type type) {
  await_slot(call, slot);
  slot.state = Slot::State::Held;
  slot.changed = call.site();
  Local tensor = slot.memory;
  tensor.type = type;
  return tensor;
}

void await_freed_slots(Call& call, const Queue& queue) {
  for (const std::int32_t index : queue.slots) {
    Slot& slot = call.block().slots[index];
    if (slot.state == Slot::State::Free) await_slot(call, slot);
  }
}

// Each tensor that is allocated may need an event id, and queues of one position share them.
void check_position_has_room(Call& call, const Queue& queue) {
  const BlockState& block = call.block();
  const auto shares_ids = [&](const Slot& slot) {
    const Queue& other = block.queues[slot.queue];
    return slot.state != Slot::State::Free && other.pool != kNone &&
           other.kind.filled.from == queue.kind.filled.from &&
           other.kind.filled.to == queue.kind.filled.to;
  };
  if (std::ranges::count_if(block.slots, shares_ids) < kFlagIds) return;
  Diagnostic error = call.finding(
      Code::QueueMisuse,
      fmt::format("the queues of one position may have {} tensors allocated at once, and this "
                  "would be one more",
                  kFlagIds),
      "merge several buffers into one, and take views of it");
  for (const Slot& slot : block.slots) {
    if (!shares_ids(slot)) continue;
    error.notes.push_back(fmt::format("{} holds one since line {}", block.queues[slot.queue].name,
                                      call.launch().sites()[slot.changed].line));
  }
  call.launch().fail(std::move(error));
}

Slot& next_free_slot(Call& call, Queue& queue) {
  std::vector<Slot>& slots = call.block().slots;
  for (std::size_t tried = 0; tried < queue.slots.size(); ++tried) {
    Slot& slot = slots[queue.slots[queue.next]];
    queue.next = (queue.next + 1) % queue.slots.size();
    if (slot.state == Slot::State::Free) return slot;
  }
  fail_over_slot(call, slots[queue.slots[queue.next]],
                 fmt::format("AllocTensor finds no free buffer among the {} of {}",
                             queue.slots.size(), queue.name),
                 "call FreeTensor first, or give InitBuffer more buffers");
}

// Some calls know only an address, and not its buffer.
bool reaches(const Op& op, Role role, const Op& discard) {
  if (!has_operand(op.opcode, role)) return false;
  const Operand& operand = op[role];
  if (operand.buffer != BufferId::Raw) return operand.buffer == discard[Role::Dst].buffer;
  return operand.space == Space::Ub && footprint_of(discard, Role::Dst)
                                           .extent()
                                           .overlaps({operand.address, operand.address + Bytes{1}});
}

void defer_discard(Call& call, Op discard) {
  std::vector<Op>& deferred = call.block().deferred_discards;
  std::erase_if(deferred, [&](const Op& older) {
    return older[Role::Dst].buffer == discard[Role::Dst].buffer;
  });
  discard.site = call.site();
  deferred.push_back(discard);
}

}  // namespace

// Operators that ship free the only buffer of a queue and allocate it again to get their data back,
// which works on the chip. One that writes first wants a new tensor, so the old data is stale.
void settle_discards(Call& call, const Op& op) {
  std::erase_if(call.block().deferred_discards, [&](const Op& discard) {
    const BufferId buffer = discard[Role::Dst].buffer;
    if (reaches(op, Role::Dst, discard)) {
      call.launch().issue(discard);
      return true;
    }
    if (!reaches(op, Role::Src0, discard) && !reaches(op, Role::Src1, discard) &&
        !reaches(op, Role::Bits, discard))
      return false;
    call.recording().note(Code::Uninitialised, call.site(), [&] {
      Diagnostic warning = call.finding(
          Code::Uninitialised,
          fmt::format("{} reads what the previous tensor left in {}, which AllocTensor does not "
                      "promise to keep",
                      name_of(op.opcode), call.launch().trace()[buffer].name),
          "write the tensor first, or keep the previous one instead of freeing it");
      relate(warning, call.launch().sites()[discard.site], "allocated here");
      warning.severity = Severity::Warning;
      return warning;
    });
    return true;
  });
}

void rest_queues(Call& call, std::int32_t pool) {
  // Their memory may soon belong to other buffers.
  for (const Op& discard : std::exchange(call.block().deferred_discards, {}))
    call.launch().issue(discard);
  for (const Queue& queue : call.block().queues) {
    if (queue.pool == pool) await_freed_slots(call, queue);
  }
}

void retire_queues(Call& call, std::int32_t pool) {
  rest_queues(call, pool);
  for (Queue& queue : call.block().queues) {
    if (queue.pool == pool) queue.pool = kNone;
  }
}

std::int32_t make_queue(std::int32_t pool, QueueKind kind, std::int64_t buffers, std::int64_t bytes,
                        Caller at) {
  meter::note_queue_call();
  return enter(at, [&](Call& call) {
    if (buffers < 1) call.fail(Code::QueueMisuse, "a queue needs a buffer", "ask for 1 or more");
    BlockState& block = call.block();
    const auto id = static_cast<std::int32_t>(block.queues.size());
    Queue queue{.name = name_at(call, "queue"), .kind = kind, .pool = pool};
    for (std::int64_t index = 0; index < buffers; ++index) {
      const std::string name = buffers == 1 ? queue.name : fmt::format("{}_{}", queue.name, index);
      Slot slot{.memory = take_memory(call, pool, name, bytes), .queue = id};
      slot.memory.slot = static_cast<std::int32_t>(block.slots.size());
      queue.slots.push_back(slot.memory.slot);
      block.slots.push_back(slot);
    }
    block.queues.push_back(std::move(queue));
    return id;
  });
}

Local allocate_tensor(std::int32_t id, Type type, Caller at) {
  meter::note_queue_call();
  return enter(at, [&](Call& call) {
    Queue& queue = checked_queue(call, id);
    Slot& slot = next_free_slot(call, queue);
    check_position_has_room(call, queue);
    const bool same_as_last = queue.slots.size() == 1 && slot.changed != SiteId::None;
    const Local tensor = take_slot(call, slot, type);
    call.recording().give_type(static_cast<BufferId>(tensor.buffer), static_cast<DataType>(type));
    Op discard = vector_op(Opcode::Discard, call.operand(slot.memory), {});
    discard.scalar = tensor.bytes;
    if (same_as_last) {
      defer_discard(call, discard);
    } else {
      call.issue(discard);
    }
    return tensor;
  });
}

void enqueue(std::int32_t id, const Local& tensor, Event filled, Caller at) {
  meter::note_queue_call();
  enter(at, [&](Call& call) {
    Queue& queue = checked_queue(call, id);
    Slot& slot = held_slot(call, queue, tensor, "EnQue");
    // A queue of depth 0 keeps no order; its kernel names the tensor to DeQue.
    if (queue.kind.depth > 0 && std::ssize(queue.enqueued) == queue.kind.depth) {
      fail_over_slot(
          call, call.block().slots[queue.enqueued.front()],
          fmt::format("EnQue finds {} full at its depth of {}", queue.name, queue.kind.depth),
          "call DeQue first, or declare the queue with a greater depth");
    }
    signal_slot(call, slot, filled.from, filled.to, Slot::State::Enqueued);
    queue.enqueued.push_back(tensor.slot);
  });
}

Local dequeue(std::int32_t id, Type type, std::int32_t slot, Event filled, Caller at) {
  meter::note_queue_call();
  return enter(at, [&](Call& call) {
    Queue& queue = checked_queue(call, id);
    const auto entry = slot == kNone || queue.kind.depth > 0
                           ? queue.enqueued.begin()
                           : std::ranges::find(queue.enqueued, slot);
    if (entry == queue.enqueued.end()) {
      call.fail(Code::QueueMisuse, fmt::format("DeQue finds no tensor in {}", queue.name),
                "call EnQue first");
    }
    Slot& found = call.block().slots[*entry];
    const Flag awaited{static_cast<Pipe>(filled.from), static_cast<Pipe>(filled.to)};
    if (found.pending && (found.pending->from != awaited.from || found.pending->to != awaited.to)) {
      fail_over_slot(call, found,
                     fmt::format("DeQue waits for ever for {}_{}, since EnQue set {}_{}",
                                 name_of(awaited.from), name_of(awaited.to),
                                 name_of(found.pending->from), name_of(found.pending->to)),
                     "give both the same positions as template arguments");
    }
    queue.enqueued.erase(entry);
    return take_slot(call, found, type);
  });
}

void free_tensor(std::int32_t id, const Local& tensor, Caller at) {
  meter::note_queue_call();
  enter(at, [&](Call& call) {
    const Queue& queue = checked_queue(call, id);
    signal_slot(call, held_slot(call, queue, tensor, "FreeTensor"), queue.kind.filled.to,
                queue.kind.filled.from, Slot::State::Free);
  });
}

void free_events(std::int32_t id, Caller at) {
  enter(at, [&](Call& call) { await_freed_slots(call, checked_queue(call, id)); });
}

QueueStatus queue_status(std::int32_t id, Caller at) {
  return enter(at, [&](Call& call) {
    const Queue& queue = checked_queue(call, id);
    const auto idle = std::ranges::count_if(queue.slots, [&](std::int32_t index) {
      return call.block().slots[index].state == Slot::State::Free;
    });
    return QueueStatus{static_cast<int>(queue.enqueued.size()), static_cast<int>(idle)};
  });
}

}  // namespace vusim::abi
