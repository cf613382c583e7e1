// A kernel's debugging aids. They issue no instruction, so they change neither time nor findings.
#include <fmt/core.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>

#include "isa/io/data_file.h"
#include "sim/check/auto_sync.h"
#include "sim/timing/timing.h"
#include "tools/ascendc/runtime/calls/call.h"
#include "tools/ascendc/runtime/scalar_meter.h"

namespace vusim::abi {
namespace {

constexpr double kSystemCounterMhz = 50;

void dump_elements(Call& call, Operand first, std::uint32_t tag, std::int64_t count) {
  if (first.type == DataType::I4) first.type = DataType::U8;
  const ByteRange room = first.buffer == BufferId::Raw ? ByteRange{Bytes{0}, kUbBytes}
                                                       : call.launch().trace()[first.buffer].bytes;
  const std::int64_t there =
      first.address < room.begin ? 0 : (room.end - first.address) / size_of(first.type);
  Tensor values =
      Tensor::zeros(first.type, {.columns = std::max<std::int64_t>(std::min(count, there), 0)});
  if (values.size() > 0) {
    call.launch().machine().read(call.launch().core(), first.space, first.address, values.bytes);
  }
  std::string text = fmt::format(
      "DumpTensor: desc={}, core={}, addr={:#x}, data_type={}, position={}\n[", tag,
      call.launch().core(), first.address.count(), name_of(first.type), name_of(first.space));
  for (std::int64_t index = 0; index < values.size(); ++index) {
    text += (index == 0 ? "" : ", ") + element_text(values, index);
  }
  text += values.size() < count ? "] (the buffer ends here)\n" : "]\n";
  std::fputs(text.c_str(), stdout);
}

// What one core has run so far, as a program of its own in which a SyncAll waits for nobody.
Trace trace_so_far(const Trace& trace, CoreIndex core) {
  Trace alone{.sites = trace.sites, .buffers = trace.buffers, .operand_lists = trace.operand_lists};
  OpList& ops = alone.cores.emplace_back();
  for (const Stretch& stretch : trace.order) {
    for (std::uint32_t index = stretch.begin; stretch.core == core && index < stretch.end;
         ++index) {
      const auto choices = trace.lane_choices.find({core, index});
      if (choices != trace.lane_choices.end()) {
        alone.lane_choices[{0, static_cast<std::uint32_t>(ops.size())}] = choices->second;
      }
      Op op = trace.cores[core][index];
      if (op.opcode == Opcode::SyncAll) {
        op.opcode = Opcode::PipeBarrier;
        op.barrier = Pipe::All;
      }
      ops.push_back(op);
    }
  }
  // The scalar unit gets to this one just when it would read the counter.
  Op probe = make_op(Opcode::SetSaturationFlag);
  probe.lead_in = meter::pending_work();
  ops.push_back(probe);
  alone.order.push_back({.end = static_cast<std::uint32_t>(ops.size())});
  return alone;
}

}  // namespace

std::int64_t system_cycle(Caller at) {
  return enter(at, [&](Call& call) {
    Launch& launch = call.launch();
    const SimOptions& options = call.recording().options();
    launch.excuse_last_barrier();
    Trace alone = trace_so_far(launch.trace(), launch.core());
    launch.spend(std::ssize(alone.cores.front()), call.site());
    if (options.auto_sync.value_or(true)) alone = auto_sync(std::move(alone)).trace;
    const Timing timing = time_trace(alone, options.chip, {.timeline = true, .warm = options.warm});
    const Cycles now = timing.timeline->ops.front().back().dispatched;
    return static_cast<std::int64_t>(static_cast<double>(now.count()) * kSystemCounterMhz /
                                     options.chip.clock_mhz());
  });
}

std::uint64_t convert(Type to, double value, int round_mode) {
  return encode(static_cast<DataType>(to), value, static_cast<RoundMode>(round_mode));
}

void print(const char* format, ...) {
  // A dry run first: an argument that crashes it is then the kernel's fault, with no lock held.
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(nullptr, 0, format, arguments);
  va_end(arguments);
  const Scheduler::InRuntime guard;
  va_start(arguments, format);
  std::vprintf(format, arguments);
  va_end(arguments);
}

void dump(const Local& tensor, std::uint32_t tag, std::int64_t count, Caller at) {
  enter(at, [&](Call& call) { dump_elements(call, call.operand(tensor), tag, count); });
}

void dump(const Global& tensor, std::uint32_t tag, std::int64_t count, Caller at) {
  enter(at, [&](Call& call) { dump_elements(call, call.operand(tensor), tag, count); });
}

void trap(const char* reason, Caller at) {
  enter(at, [&](Call& call) { call.fail(Code::Mismatch, reason, "check the kernel's arguments"); });
}

void unsupported(const char* interface, Caller at) {
  enter(at, [&](Call& call) { call.fail_unsupported(interface); });
}

}  // namespace vusim::abi
