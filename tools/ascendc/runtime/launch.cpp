#include "tools/ascendc/runtime/launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include "tools/ascendc/runtime/scalar_meter.h"

std::int64_t block_idx = 0;
std::int64_t block_num = 1;

namespace vusim::abi {
namespace {

// A kernel goes on after an illegal operation, so that one run tells how much room a loop needs.
constexpr std::int64_t kMostRefusals = 10'000;

Launch* current_launch = nullptr;

struct CrashText {
  Code code;
  const char* what;
  const char* fix;
};

CrashText describe_crash(Crash crash) {
  switch (crash) {
    case Crash::BadAddress:
      return {
          Code::OutOfBounds, "used a pointer to memory that it does not own",
          "gdb shows where, in a program of `vusim cc`; the UB is reached only through tensors"};
    case Crash::Division:
      return {Code::Range, "divided an integer by zero",
              "gdb shows where, in a program of `vusim cc`"};
    case Crash::Abort:
      return {Code::Mismatch, "aborted", "gdb shows where, in a program of `vusim cc`"};
    case Crash::Exception:
      return {Code::Mismatch, "threw an exception", "remove the throw: the device has none"};
    case Crash::Idle:
      return {Code::Deadlock, "kept running without issuing an instruction",
              "end the loop, poll global memory with GetValue, or raise --max-idle"};
    case Crash::NoThread:
      break;
  }
  return {Code::Limit, "could not get a thread",
          "launch fewer blocks, or raise `ulimit -u` and `-v`"};
}

}  // namespace

Launch* Launch::current() { return Scheduler::on_block_thread() ? current_launch : nullptr; }

void Launch::run(const std::function<void()>& kernel) {
  if (!recording_.begin_launch(block_count_)) return;
  current_launch = this;
  block_num = block_count_;
  scheduler_.run({.blocks = block_count_,
                  .at_once = static_cast<CoreIndex>(recording_.options().chip.cores()),
                  .idle_seconds = recording_.options().max_idle.count(),
                  .kernel =
                      [&] {
                        kernel();
                        charge_last_steps();
                      },
                  .before_turn = [&](CoreIndex core) { switch_to(core); },
                  .after_end = [&](CoreIndex core) { end_block(core); },
                  .after_crash = [&](CoreIndex, Crash crash) { note_crash(crash); }});
  current_launch = nullptr;
  wrapped_.report(recording_);
  if (recording_.is_cut_short()) polling_.report_early_reads();
}

// C++ is charged to the operation that follows it, so what comes after the last needs a marker.
void Launch::charge_last_steps() {
  constexpr std::uint32_t kStepsOfReturning = 16;
  const Scheduler::InRuntime guard;
  if (meter::pending_work().steps <= kStepsOfReturning) return;
  Op marker = make_op(Opcode::Discard);
  marker.site = block_->last_site != SiteId::None ? block_->last_site : launch_site_;
  marker.lead_in = meter::pending_work();
  recording_.issue(core_, marker);
}

void Launch::switch_to(CoreIndex core) {
  core_ = core;
  block_idx = core;
  const auto [entry, first] = blocks_.try_emplace(core);
  block_ = &entry->second;
  const Bytes floor = recording_.ub_floor();
  if (first) block_->pools.push_back({{floor, kUbBytes}, floor});
}

void Launch::end_block(CoreIndex core) {
  if (const SiteId site = block_->atomic_site; block_->atomic != AtomicMode::None) {
    recording_.note(Code::AtomicLeak, site, [&] {
      return diagnose_at(Code::AtomicLeak, site,
                         "the kernel ends with this atomic mode on, and it applies to the copies "
                         "of a next kernel that neither makes a TPipe nor calls InitSocState",
                         "call SetAtomicNone after the last atomic copy");
    });
  }
  polling_.end_block(core);
  blocks_.erase(core);
  block_ = nullptr;
  // Results in the UB are read from core 0.
  if (core != 0) machine().release(core);
}

void Launch::note_crash(Crash crash) {
  const CrashText text = describe_crash(crash);
  const bool has_called = block_->last_site != SiteId::None;
  Session::instance().damaged = true;
  if (crash == Crash::Idle) recording_.note_hang();
  recording_.cut_short(
      {diagnose_at(text.code, has_called ? block_->last_site : launch_site_,
                   fmt::format("{}, the kernel's own C++ {}",
                               has_called ? "after this line" : "before its first call", text.what),
                   text.fix)});
}

bool Launch::issue(Op op) {
  op.lead_in = std::exchange(meter::pending_work(), {});
  spend(1, op.site);
  wrapped_.note_fields(core_, op, state());
  const Polling::Outcome outcome = polling_.issue(core_, op);
  if (outcome == Polling::Outcome::Refused) {
    if (++refused_ < kMostRefusals) return false;
    abandon();
  }
  if (recording_.builder().stuck(core_)) throw BlockAbandoned{};
  if (outcome == Polling::Outcome::InVain) {
    fail(diagnose_at(
        Code::Deadlock, op.site,
        fmt::format("this line has polled global memory {} times in vain", Polling::kMostPolls),
        "make another block write what it waits for, or use SyncAll"));
  }
  if (outcome == Polling::Outcome::ShouldGiveWay) scheduler_.give_way();
  return true;
}

void Launch::spend(std::int64_t instructions, SiteId site) {
  scheduler_.note_progress();
  if (recording_.spend(instructions)) return;
  fail(diagnose_at(Code::Limit, site,
                   fmt::format("the launch has passed the limit of {} instructions",
                               recording_.options().max_instructions),
                   "end the loop, use a smaller shape, or raise --max-instructions"));
}

void Launch::excuse_last_barrier() {
  OpList& ops = trace().cores[core_];
  if (ops.empty() || ops[ops.size() - 1].opcode != Opcode::PipeBarrier) return;
  ops.move_last_to(sites().allowing(ops[ops.size() - 1].site, Code::RedundantBarrier));
}

Diagnostic Launch::diagnose_at(Code code, SiteId site, std::string message, std::string fix) const {
  Diagnostic diagnostic =
      diagnose(code, recording_.sites()[site], std::move(message), std::move(fix));
  if (block_count_ > 1) diagnostic.notes.push_back(fmt::format("core {}", core_));
  return diagnostic;
}

void Launch::fail(Diagnostic error) {
  recording_.cut_short({std::move(error)});
  throw BlockAbandoned{};
}

// For what the builder has reported.
void Launch::abandon() {
  recording_.cut_short();
  throw BlockAbandoned{};
}

BufferId Launch::ub_buffer(const std::string& name, ByteRange bytes, SiteId site) {
  const BufferId id = recording_.ub_buffer(name, bytes, site);
  if (bytes.end > kUbBytes) abandon();
  return id;
}

Operand Launch::gm_operand(const Global& view, SiteId site) {
  Allocation* allocation = DeviceMemory::instance().find(view.base);
  if (allocation != nullptr) return recording_.gm_operand(*allocation, view, launch_site_);
  if (const std::optional<Operand> table = recording_.table_operand(view, launch_site_))
    return *table;
  fail(diagnose_at(
      Code::OutOfBounds, site,
      view.base == nullptr ? "this GlobalTensor points at no memory"
                           : "this GlobalTensor points outside all device memory",
      "give SetGlobalBuffer one of the kernel's buffers, which a host program gets from "
      "aclrtMalloc or GmAlloc"));
}

void launch(const LaunchCall& call, Caller at) {
  Session& session = Session::instance();
  if (Launch::current() != nullptr) return unsupported("a launch from within a kernel", at);
  const std::scoped_lock lock(Session::launching);
  const auto run = [&](Recording& recording) {
    if (call.blocks < 1 || call.blocks > kMaxBlocks) {
      return recording.cut_short({diagnose(
          Code::Range, read_site(at), fmt::format("a launch cannot have {} blocks", call.blocks),
          fmt::format("launch 1..{} blocks", kMaxBlocks))});
    }
    const std::vector<std::string> names = names_in_list(call.argument_names);
    for (std::size_t i = 0; i < call.argument_count; ++i) {
      recording.name_allocation(call.pointers[i],
                                names.size() == call.argument_count ? names[i] : "");
    }
    Launch(recording, static_cast<CoreIndex>(call.blocks), recording.sites().find(at)).run([&] {
      call.run(call.closure);
    });
  };
  try {
    session.host_launch(call.kernel, run);
  } catch (const std::bad_alloc&) {
    session.quit({out_of_host_memory(read_site(at))});
  }
}

}  // namespace vusim::abi
