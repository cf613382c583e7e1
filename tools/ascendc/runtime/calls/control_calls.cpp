// Masks, registers, single elements and synchronisation.
#include <fmt/core.h>

#include <cstring>

#include "tools/ascendc/runtime/calls/call.h"

namespace vusim::abi {
namespace {

Pipe checked_pipe(Call& call, Unit unit) {
  if (unit > Unit::All) {
    call.fail(Code::Range, "a vector core has no such pipe", "use PIPE_S, V, MTE2, MTE3 or ALL");
  }
  return static_cast<Pipe>(unit);
}

Flag checked_flag(Call& call, Event event, std::int64_t id) {
  if (event.from >= Unit::All || event.to >= Unit::All) {
    call.fail(Code::Range, "a vector core has no such event", "join two of S, V, MTE2 and MTE3");
  }
  if (id < 0 || id >= kFlagIds) {
    call.fail(Code::Range, fmt::format("there is no event id {}", id),
              fmt::format("use an id in 0..{}", kFlagIds - 1));
  }
  return {static_cast<Pipe>(event.from), static_cast<Pipe>(event.to),
          static_cast<std::uint8_t>(id)};
}

Flag lowest_free_flag(Call& call, Event event) {
  const Flag kind = checked_flag(call, event, 0);
  return call.free_flag(kind.from, kind.to);
}

void join_cores(Call& call) {
  const Chip& chip = call.recording().options().chip;
  const std::int64_t blocks = call.launch().block_count();
  if (blocks > chip.cores()) {
    call.fail(
        Code::Deadlock,
        fmt::format("SyncAll waits for ever: {} blocks are launched, but the {} runs {} at once",
                    blocks, chip.name(), chip.cores()),
        fmt::format("launch at most {} blocks", chip.cores()));
  }
  call.issue(make_op(Opcode::SyncAll));
  call.launch().scheduler().wait_for_all();
}

void check_sync_workspace(Call& call, const Operand& first) {
  if (first.buffer == BufferId::Raw) return;
  const Buffer& buffer = call.launch().trace()[first.buffer];
  const Bytes needed = kBlockBytes * call.launch().block_count();
  const Bytes room = buffer.bytes.end - first.address;
  if (needed <= room) return;
  call.note(Code::OutOfBounds,
            fmt::format(
                "the software SyncAll uses {} bytes of {}, a block for each core, and there are {}",
                needed.count(), buffer.name, room.count()),
            "give both of its workspaces 32 * GetBlockNum() bytes");
}

}  // namespace

void set_mask_mode(bool counter, Caller at) {
  enter(at, [&](Call& call) { call.set_mode(counter ? MaskMode::Counter : MaskMode::Normal); });
}

void set_mask(Mask mask, Caller at) {
  enter(at, [&](Call& call) { call.set_mask(mask); });
}

void reset_mask(Caller at) {
  enter(at, [&](Call& call) { call.reset_mask(); });
}

void reset_state(Caller at) {
  enter(at, [&](Call& call) {
    call.block().atomic = AtomicMode::None;
    call.restore_mask();
  });
}

void set_saturation(int mode, bool on, Caller at) {
  Op op = make_op(Opcode::SetSaturationFlag);
  op.scalar = on ? 1 : 0;
  op.set_mode(mode);
  enter(at, [&](Call& call) { call.issue(op); });
}

bool saturation(int mode, Caller at) {
  return enter(at, [&](Call& call) { return call.launch().state().saturates.at(mode); });
}

void set_deq_scale(std::uint16_t half_bits, Caller at) {
  Op op = make_op(Opcode::SetDeqScale);
  op.scalar = half_bits;
  enter(at, [&](Call& call) { call.issue(op); });
}

std::uint64_t read_accumulator(Type type, Caller at) {
  return enter(at, [&](Call& call) {
    return call.load_accumulator(static_cast<DataType>(type), Register::Kernel);
  });
}

std::uint64_t read_extreme(Type type, std::uint64_t& index, Caller at) {
  return enter(at, [&](Call& call) -> ElementBits {
    Op op = vector_op(Opcode::GetReduceMaxMinCount, {}, {.type = static_cast<DataType>(type)});
    op.result_registers = {static_cast<std::uint8_t>(Register::Kernel),
                           static_cast<std::uint8_t>(Register::Index)};
    if (!call.issue(op)) return 0;
    const Machine& machine = call.launch().machine();
    const CoreIndex core = call.launch().core();
    index = encode_number(DataType::U32, machine.scalar_register(core, op.result_registers[1]));
    return machine.last_read(core);
  });
}

std::uint64_t get_value(const Local& element, Caller at) {
  return enter(at, [&](Call& call) { return call.load(call.operand(element), Register::Kernel); });
}

std::uint64_t get_value(const Global& element, Caller at) {
  return enter(at, [&](Call& call) { return call.load(call.operand(element), Register::Kernel); });
}

void set_value(const Local& element, std::uint64_t bits, Caller at) {
  enter(at, [&](Call& call) { call.store_bits(call.operand(element), bits); });
}

void set_value(const Global& element, std::uint64_t bits, Caller at) {
  enter(at, [&](Call& call) { call.store_bits(call.operand(element), bits); });
}

// The manual promises 0, but the vendor's library writes that only in its CPU build.
void note_unset_size(Caller at) {
  if (Launch::current() == nullptr) return;
  enter(at, [&](Call& call) {
    call.recording().note(Code::Uninitialised, call.site(), [&] {
      Diagnostic warning = call.finding(
          Code::Uninitialised,
          "SetGlobalBuffer gave this tensor no size, so GetSize is 0 here, and on a device "
          "whatever its field held before",
          "pass the number of elements to SetGlobalBuffer, or keep it in a variable");
      warning.severity = Severity::Warning;
      return warning;
    });
  });
}

void barrier(Unit unit, Caller at) {
  enter(at, [&](Call& call) { call.barrier(checked_pipe(call, unit)); });
}

// An event within one pipe is a barrier where it is set, and nothing where it is waited for.
void set_flag(Event event, std::int64_t id, Caller at) {
  enter(at, [&](Call& call) {
    const Flag flag = checked_flag(call, event, id);
    if (flag.from == flag.to) return call.barrier(flag.from);
    call.issue_flag(Opcode::SetFlag, flag);
  });
}

void wait_flag(Event event, std::int64_t id, Caller at) {
  enter(at, [&](Call& call) {
    const Flag flag = checked_flag(call, event, id);
    if (flag.from != flag.to) call.issue_flag(Opcode::WaitFlag, flag);
  });
}

void sync_all(Caller at) { enter(at, join_cores); }

void sync_with_cubes(Caller at) {
  enter(at, [&](Call& call) {
    if (!call.block().has_cubes) {
      call.fail(Code::Deadlock,
                "SyncAll<false> waits for ever for the cube cores, which this kernel does not have",
                "use SyncAll(), which joins the vector cores");
    }
    join_cores(call);
  });
}

// The software form is the same primitive here, and its workspaces are only measured.
void sync_through(const Global& flags, const Local& copy, std::int64_t cores, Caller at) {
  enter(at, [&](Call& call) {
    const std::int64_t blocks = call.launch().block_count();
    if (cores > blocks && !call.block().has_cubes) {
      call.fail(
          Code::Deadlock,
          fmt::format("SyncAll waits for ever for {} cores, since {} are launched", cores, blocks),
          "pass at most GetBlockNum()");
    }
    if (cores != 0 && cores != blocks)
      call.fail_unsupported("SyncAll among only some of the launched cores");
    check_sync_workspace(call, call.operand(flags));
    check_sync_workspace(call, call.operand(copy));
    join_cores(call);
  });
}

bool declare_task(const char* type) {
  Launch* launch = Launch::current();
  if (launch != nullptr && std::strstr(type, "MIX_AIC") != nullptr)
    launch->block().has_cubes = true;
  return true;
}

int fetch_event(Event event, Caller at) {
  return enter(at, [&](Call& call) { return lowest_free_flag(call, event).id; });
}

int allocate_event(Event event, Caller at) {
  return enter(at, [&](Call& call) {
    const Flag flag = lowest_free_flag(call, event);
    call.block().ids_taken[index_of(flag)] = true;
    return flag.id;
  });
}

void release_event(Event event, int id, Caller at) {
  enter(at, [&](Call& call) {
    call.block().ids_taken[index_of(checked_flag(call, event, id))] = false;
  });
}

void note_stand_in(const char* interface, Caller at) {
  enter(at, [&](Call& call) { call.recording().note_stand_in(interface); });
}

}  // namespace vusim::abi
