#include "tools/ascendc/runtime/launch.h"

#include <fmt/core.h>

#include <algorithm>

std::int64_t block_idx = 0;
std::int64_t block_num = 1;

namespace vusim::abi {
namespace {

// A kernel goes on after an illegal operation, so that one run tells how much room a loop needs.
constexpr std::int64_t kMostRefusals = 10'000;
constexpr std::int64_t kPollsPerTurn = 16;
constexpr std::int64_t kMostPolls = 100'000;

Launch* current_launch = nullptr;

struct CrashText {
  Code code;
  const char* what;
  const char* fix;
};

CrashText describe_crash(Crash crash) {
  switch (crash) {
    case Crash::BadAddress:
      return {Code::OutOfBounds, "used a pointer to memory that it does not own",
              "run the program under gdb to see where; the UB is reached only through tensors"};
    case Crash::Division:
      return {Code::Range, "divided an integer by zero", "run the program under gdb to see where"};
    case Crash::Abort:
      return {Code::Mismatch, "aborted", "run the program under gdb to see where"};
    case Crash::Exception:
      return {Code::Mismatch, "threw an exception", "remove the throw: the device has none"};
    case Crash::Idle:
      return {Code::Limit, "kept running without issuing an instruction",
              "end the loop, poll global memory with GetValue, or raise --max-idle"};
    case Crash::NoThread:
      break;
  }
  return {Code::Limit, "could not get a thread",
          "launch fewer blocks, or raise `ulimit -u` and `-v`"};
}

}  // namespace

Launch::Launch(std::string kernel, CoreIndex blocks, Caller at)
    : kernel_(std::move(kernel)),
      block_count_(blocks),
      settings_(Session::instance().settings()),
      launch_site_(sites_.find(at)),
      builder_(sites_.table(), blocks),
      machine_(builder_.trace(), settings_.sim.arithmetic) {
  trace().front_end = FrontEnd::Cpp;
}

Launch* Launch::current() { return Scheduler::on_block_thread() ? current_launch : nullptr; }

void Launch::run(const std::function<void()>& kernel, const std::vector<BufferId>& kept) {
  current_launch = this;
  block_num = block_count_;
  for (const auto& [id, data] : ub_data_) machine_.load(trace()[id], *data);
  if (!has_errors(builder_.diagnostics())) {
    scheduler_.run({.blocks = block_count_,
                    .at_once = static_cast<CoreIndex>(settings_.sim.chip.cores()),
                    .idle_seconds = Session::instance().idle_seconds(),
                    .kernel = kernel,
                    .before_turn = [&](CoreIndex core) { switch_to(core); },
                    .after_end = [&](CoreIndex core) { end_block(core); },
                    .after_crash = [&](CoreIndex, Crash crash) { note_crash(crash); }});
  }
  current_launch = nullptr;
  for (const auto& [allocation, id] : gm_buffers_) allocation->written = true;
  Result result = conclude(kept);
  Session::instance().report(std::move(result), {stand_ins_.begin(), stand_ins_.end()});
}

void Launch::switch_to(CoreIndex core) {
  core_ = core;
  block_idx = core;
  const auto [entry, first] = blocks_.try_emplace(core);
  block_ = &entry->second;
  if (first) block_->pools.push_back({{ub_floor_, kUbBytes}, ub_floor_});
}

void Launch::end_block(CoreIndex core) {
  blocks_.erase(core);
  block_ = nullptr;
  // Results in the UB are read from core 0.
  if (core != 0) machine_.release(core);
}

void Launch::note_crash(Crash crash) {
  const CrashText text = describe_crash(crash);
  const bool has_called = block_->last_site != SiteId::None;
  cut_short_ = true;
  fatal_.push_back(
      diagnose_at(text.code, has_called ? block_->last_site : launch_site_,
                  fmt::format("{}, the kernel's own C++ {}",
                              has_called ? "after this line" : "before its first call", text.what),
                  text.fix));
}

bool Launch::issue(const Op& op) {
  spend(1, op.site);
  if (!builder_.issue(core_, op)) {
    if (++refused_ < kMostRefusals) return false;
    cut_short_ = true;
    throw BlockAbandoned{};
  }
  machine_.run();
  if (builder_.stuck(core_)) throw BlockAbandoned{};
  notice_polling(op);
  return true;
}

void Launch::spend(std::int64_t instructions, SiteId site) {
  scheduler_.note_progress();
  spent_ += instructions;
  if (spent_ <= settings_.sim.max_instructions) return;
  fail(diagnose_at(Code::Limit, site,
                   fmt::format("the launch has passed the limit of {} instructions",
                               settings_.sim.max_instructions),
                   "end the loop, use a smaller shape, or raise --max-instructions"));
}

void Launch::notice_polling(const Op& op) {
  const Operand& source = op[Role::Src0];
  if (source.space != Space::Gm) {
    if (is_vector(op.opcode) || is_transfer(op.opcode) || op.opcode == Opcode::SetValue ||
        op.opcode == Opcode::SyncAll) {
      block_->polls = 0;
      block_->gm_reads.clear();
    }
    return;
  }
  const bool again = !block_->gm_reads.insert(source.address).second;
  block_->polls = again ? block_->polls + 1 : 0;
  if (block_->polls == kMostPolls) {
    fail(diagnose_at(Code::Deadlock, op.site,
                     fmt::format("this line has polled global memory {} times in vain", kMostPolls),
                     "make another block write what it waits for, or use SyncAll"));
  }
  if (again && block_->polls % kPollsPerTurn == 0) scheduler_.give_way();
}

void Launch::excuse_last_barrier() {
  OpList& ops = trace().cores[core_];
  if (ops.empty() || ops[ops.size() - 1].opcode != Opcode::PipeBarrier) return;
  ops.move_last_to(sites_.allowing(ops[ops.size() - 1].site, Code::RedundantBarrier));
}

Diagnostic Launch::diagnose_at(Code code, SiteId site, std::string message, std::string fix) const {
  Diagnostic diagnostic = diagnose(code, sites_[site], std::move(message), std::move(fix));
  if (block_count_ > 1) diagnostic.notes.push_back(fmt::format("core {}", core_));
  return diagnostic;
}

void Launch::fail(Diagnostic error) {
  error.severity = Severity::Error;
  fatal_.push_back(std::move(error));
  cut_short_ = true;
  throw BlockAbandoned{};
}

Result Launch::conclude(const std::vector<BufferId>& kept) {
  std::vector<BufferValues> values;
  if (!has_errors(builder_.diagnostics())) {
    for (const BufferId id : kept) values.push_back({id, machine_.fetch(trace()[id])});
  }
  Assembly assembly{.program = {.name = kernel_}, .diagnostics = findings_.diagnostics()};
  assembly.program.trace = cut_short_ ? std::move(trace()) : builder_.finish();
  append(assembly.diagnostics, builder_.diagnostics());
  append(assembly.diagnostics, machine_.diagnostics());
  if (cut_short_) {
    Result result{.program = std::move(assembly.program), .chip = settings_.sim.chip};
    add_diagnostics(result, std::move(assembly.diagnostics), settings_.sim);
    // No waiver applies to what kept the kernel from finishing.
    append(result.diagnostics, std::move(fatal_));
    return result;
  }
  Result result = analyse(std::move(assembly), settings_.sim);
  if (result.ran) result.buffers = std::move(values);
  return result;
}

void launch(const LaunchCall& call, Caller at) {
  Session& session = Session::instance();
  if (Launch::current() != nullptr) return unsupported("a launch from within a kernel", at);
  const std::scoped_lock lock(session.launching);
  if (call.blocks < 1 || call.blocks > kMaxBlocks) {
    const Diagnostic error = diagnose(Code::Range, read_site(at),
                                      fmt::format("a launch cannot have {} blocks", call.blocks),
                                      fmt::format("launch 1..{} blocks", kMaxBlocks));
    return session.report({.program = {.name = call.kernel}, .diagnostics = {error}}, {});
  }
  try {
    Launch launch(call.kernel, static_cast<CoreIndex>(call.blocks), at);
    const std::vector<std::string> names = names_in_list(call.argument_names);
    for (std::size_t i = 0; i < call.argument_count && names.size() == call.argument_count; ++i) {
      launch.name_allocation(call.pointers[i], names[i]);
    }
    launch.run([&] { call.run(call.closure); });
  } catch (const std::bad_alloc&) {
    session.quit({diagnose(Code::Limit, read_site(at),
                           "the host has no memory left for this launch", "use a smaller shape")});
  }
}

std::uint64_t tiling_key() { return Session::instance().tiling_key; }
void set_tiling_key(std::uint64_t key) { Session::instance().tiling_key = key; }
int chip_cores() { return Session::instance().settings().sim.chip.cores(); }

void*& system_workspace() {
  static void* workspace = nullptr;
  return workspace;
}

}  // namespace vusim::abi
