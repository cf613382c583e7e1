// One launch of a kernel: it gathers what the blocks issue, computes their values at once, and has
// the trace checked and timed at the end.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "isa/machine/machine.h"
#include "isa/trace/trace_builder.h"
#include "tools/ascendc/runtime/block_state.h"
#include "tools/ascendc/runtime/device_memory.h"
#include "tools/ascendc/runtime/scheduler.h"
#include "tools/ascendc/runtime/session.h"
#include "tools/ascendc/runtime/sites.h"

namespace vusim::abi {

inline constexpr std::int64_t kMaxBlocks = 65535;

class Launch {
 public:
  Launch(std::string kernel, CoreIndex blocks, Caller at);

  // Before the run: what a kernel's argument is called, or a buffer that is there from the start.
  void name_allocation(const void* pointer, const std::string& name);
  BufferId add_global(Allocation& allocation, Buffer buffer);
  BufferId add_local(Buffer buffer, const Tensor* data);

  // Runs the blocks and reports the launch. The values of the `kept` buffers go into the report.
  void run(const std::function<void()>& kernel, const std::vector<BufferId>& kept = {});

  // The launch whose block is calling; null on the host.
  static Launch* current();

  // For the running block.
  [[nodiscard]] CoreIndex core() const { return core_; }
  BlockState& block() { return *block_; }
  Sites& sites() { return sites_; }
  Trace& trace() { return builder_.trace(); }
  Machine& machine() { return machine_; }
  Scheduler& scheduler() { return scheduler_; }
  [[nodiscard]] const CoreState& state() const { return builder_.state(core_); }
  [[nodiscard]] const RunSettings& settings() const { return settings_; }
  // Where the TPipe's buffers start: behind those that were there from the start.
  [[nodiscard]] Bytes ub_floor() const { return ub_floor_; }

  // Gives false if the operation was illegal and left out.
  bool issue(const Op& op);
  // Counts work against the instruction limit.
  void spend(std::int64_t instructions, SiteId site);
  // All blocks share the Buffer that one line makes at one place.
  BufferId ub_buffer(const std::string& name, ByteRange bytes, SiteId site);
  // A buffer's elements get the type of the first tensor that is made of it.
  void give_type(BufferId id, DataType type);
  Operand gm_operand(const Global& view, SiteId site);

  void note(Code code, SiteId site, const std::function<Diagnostic()>& make) {
    findings_.report(code, site, SiteId::None, make);
  }
  void note_stand_in(const char* interface) { stand_ins_.insert(interface); }
  // A barrier that only fences a reading of the clock is not redundant.
  void excuse_last_barrier();
  [[noreturn]] void fail(Diagnostic error);
  [[nodiscard]] Diagnostic diagnose_at(Code code, SiteId site, std::string message,
                                       std::string fix) const;

 private:
  void switch_to(CoreIndex core);
  void end_block(CoreIndex core);
  void note_crash(Crash crash);
  void notice_polling(const Op& op);
  BufferId add_buffer(Buffer buffer);
  Result conclude(const std::vector<BufferId>& kept);

  std::string kernel_;
  CoreIndex block_count_;
  const RunSettings& settings_;
  Sites sites_;
  SiteId launch_site_;
  TraceBuilder builder_;
  Machine machine_;
  Scheduler scheduler_;
  Findings findings_;
  Diagnostics fatal_;
  std::set<std::string> stand_ins_;
  bool cut_short_ = false;  // by anything but a deadlock, which the builder describes
  std::int64_t spent_ = 0;
  std::int64_t refused_ = 0;

  std::map<CoreIndex, BlockState> blocks_;
  CoreIndex core_ = 0;
  BlockState* block_ = nullptr;

  std::map<const Allocation*, std::string> allocation_names_;
  std::map<Allocation*, BufferId> gm_buffers_;
  std::map<std::tuple<SiteId, Bytes, Bytes>, BufferId> ub_buffers_;
  std::vector<bool> typed_;  // by buffer
  std::map<std::string, int> name_uses_;
  std::vector<std::pair<BufferId, const Tensor*>> ub_data_;
  Bytes gm_end_;
  Bytes ub_floor_;
};

}  // namespace vusim::abi
