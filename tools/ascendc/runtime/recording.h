// What kernels have issued so far, over one launch or several: the growing trace, its values, and
// the buffers that stand for the kernels' memory.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "isa/trace/trace_builder.h"
#include "sim/run/step_recorder.h"
#include "tools/ascendc/job/job.h"
#include "tools/ascendc/runtime/memory/device_memory.h"
#include "tools/ascendc/runtime/memory/static_tables.h"
#include "tools/ascendc/runtime/sites.h"

namespace vusim::abi {

class Recording {
 public:
  // The options must outlive it. The sites of the kernels' lines follow those of the `program`.
  explicit Recording(const SimOptions& options, const SiteTable& program = {});

  [[nodiscard]] const SimOptions& options() const { return options_; }
  Sites& sites() { return sites_; }
  Trace& trace() { return builder_.trace(); }
  TraceBuilder& builder() { return builder_; }
  Machine& machine() { return machine_; }

  // False if the launch cannot start, because of what went before.
  bool begin_launch(CoreIndex blocks);
  // The program's loops and regions around what is issued from now on.
  void issue_within(FrameId frame) { frame_ = frame; }
  // Gives false if the operation was illegal and left out.
  bool issue(CoreIndex core, const Op& op);
  // False once the work of all launches has passed the instruction limit.
  bool spend(std::int64_t instructions) {
    return (spent_ += instructions) <= options_.max_instructions;
  }

  void note(Code code, SiteId site, const std::function<Diagnostic()>& make) {
    findings_.report(code, site, SiteId::None, make);
  }
  void note_stand_in(const char* interface) { stand_ins_.insert(interface); }
  // Nothing more will run. Without `errors`, the builder has said why.
  void cut_short(Diagnostics errors = {});
  void note_hang() { hung_ = true; }
  [[nodiscard]] bool is_cut_short() const { return cut_short_; }

  // Ends it. The result holds no buffer's values.
  Recorded finish();

  // Buffers; see recording_buffers.cpp. Those of a program come first, and keep their addresses.
  // A ub buffer's `data` is loaded as the launch begins, and must live until then.
  BufferId declare(Buffer buffer, const Tensor* data);
  // Makes the allocation the memory of `buffers`, which lie within `bytes`.
  void attach(const Allocation& allocation, ByteRange bytes, std::vector<BufferId> buffers);
  // A buffer of the whole allocation, behind all others.
  BufferId add_global(const Allocation& allocation, Buffer buffer);
  // What a kernel's argument is called, should the kernel use it.
  void name_allocation(const void* pointer, const std::string& name);
  Operand gm_operand(Allocation& allocation, const Global& view, SiteId launch_site);
  // Nothing unless the view is of one of the kernel's static arrays.
  std::optional<Operand> table_operand(Global view, SiteId launch_site);
  // All blocks share the Buffer that one line makes at one place.
  BufferId ub_buffer(const std::string& name, ByteRange bytes, SiteId site);
  // A buffer's elements get the type of the first tensor that is made of it.
  void give_type(BufferId id, DataType type);
  // Where a TPipe's buffers start: behind the program's.
  [[nodiscard]] Bytes ub_floor() const { return ub_floor_; }

 private:
  struct Attachment {
    Bytes address;
    std::vector<BufferId> buffers;
  };

  BufferId add_buffer(Buffer buffer);
  void follow_unwritten(CoreIndex core, const Op& op);

  const SimOptions& options_;
  bool is_of_program_;  // an app has no use for a copy of its inputs
  Sites sites_;
  TraceBuilder builder_;
  StaticTables tables_;  // outlives the machine, which maps them
  Machine machine_;
  StepRecorder steps_;
  Findings findings_;
  Diagnostics fatal_;
  std::set<std::string> stand_ins_;
  bool cut_short_ = false;  // by anything but a deadlock, which the builder describes
  bool hung_ = false;
  std::int64_t spent_ = 0;
  FrameId frame_ = FrameId::None;

  std::map<AllocationId, std::string> allocation_names_;
  std::map<AllocationId, Attachment> attachments_;
  std::map<Bytes, std::shared_ptr<UnwrittenBytes>> unwritten_;  // by the address of each allocation
  std::map<std::tuple<SiteId, Bytes, Bytes>, BufferId> ub_buffers_;
  std::vector<bool> typed_;  // by buffer
  std::map<std::string, int> name_uses_;
  std::vector<std::pair<BufferId, const Tensor*>> ub_data_;
  std::vector<BufferValues> further_inputs_;
  Bytes gm_end_;
  Bytes ub_floor_;
};

Diagnostic out_of_host_memory(const Site& site);

}  // namespace vusim::abi
