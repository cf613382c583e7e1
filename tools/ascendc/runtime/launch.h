// One launch of a kernel: it runs the blocks, and puts what they issue into a Recording.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "tools/ascendc/runtime/block_state.h"
#include "tools/ascendc/runtime/memory/polling.h"
#include "tools/ascendc/runtime/recording.h"
#include "tools/ascendc/runtime/scheduler.h"
#include "tools/ascendc/runtime/session.h"
#include "tools/ascendc/runtime/wrapped_integers.h"

namespace vusim::abi {

class Launch {
 public:
  Launch(Recording& recording, CoreIndex blocks, SiteId site)
      : recording_(recording),
        block_count_(blocks),
        launch_site_(site),
        polling_(recording, blocks) {}

  void run(const std::function<void()>& kernel);

  // Where to read data of the launch's arguments as a struct; null for any other memory.
  std::function<const void*(const void* tiling, StructType type)> find_tiling;

  // The launch whose block is calling; null on the host.
  static Launch* current();

  // For the running block.
  [[nodiscard]] CoreIndex core() const { return core_; }
  BlockState& block() { return *block_; }
  [[nodiscard]] CoreIndex block_count() const { return block_count_; }
  Recording& recording() { return recording_; }
  Sites& sites() { return recording_.sites(); }
  Trace& trace() { return recording_.trace(); }
  Machine& machine() { return recording_.machine(); }
  Scheduler& scheduler() { return scheduler_; }
  WrappedIntegers& wrapped() { return wrapped_; }
  [[nodiscard]] const CoreState& state() const { return recording_.builder().state(core_); }

  // Gives false if the operation was illegal and left out.
  bool issue(Op op);
  // Counts work against the instruction limit.
  void spend(std::int64_t instructions, SiteId site);
  // As the Recording's, but these end the launch where it cannot go on.
  BufferId ub_buffer(const std::string& name, ByteRange bytes, SiteId site);
  Operand gm_operand(const Global& view, SiteId site);

  // A barrier that only fences a reading of the clock is not redundant.
  void excuse_last_barrier();
  [[noreturn]] void fail(Diagnostic error);
  [[nodiscard]] Diagnostic diagnose_at(Code code, SiteId site, std::string message,
                                       std::string fix) const;

 private:
  void charge_last_steps();
  void switch_to(CoreIndex core);
  void end_block(CoreIndex core);
  void note_crash(Crash crash);
  [[noreturn]] void abandon();

  Recording& recording_;
  CoreIndex block_count_;
  SiteId launch_site_;
  Scheduler scheduler_;
  Polling polling_;
  WrappedIntegers wrapped_;
  std::int64_t refused_ = 0;

  std::map<CoreIndex, BlockState> blocks_;
  CoreIndex core_ = 0;
  BlockState* block_ = nullptr;
};

}  // namespace vusim::abi
