// The one way from a front end to a Trace. It follows each core's mask and mode, stamps them on
// the operations, refuses what the hardware could not run, and works out a legal order.
#pragma once

#include <memory>
#include <vector>

#include <array>
#include "isa/diagnostics/diagnostic.h"
#include "isa/diagnostics/findings.h"
#include "isa/trace/bounds.h"
#include "isa/trace/encoding.h"
#include "isa/trace/sequencer.h"
#include "isa/trace/trace.h"

namespace vusim {

// What the mask and control instructions have set so far.
struct CoreState {
  MaskBits mask;
  MaskMode mask_mode = MaskMode::Normal;
  SiteId mask_site = SiteId::None;
  std::array<bool, 3> saturates{false, false, true};  // by `Saturating`
};

class TraceBuilder {
 public:
  // A front end may go on adding to `sites`.
  TraceBuilder(std::shared_ptr<const SiteTable> sites, CoreIndex cores);

  // Reports `ub-overflow`, or `limit` for a gm buffer beyond the memory or too many buffers.
  BufferId add_buffer(Buffer buffer);
  FrameId add_frame(Frame frame);
  // Gives the value for `Op::scalar`.
  std::uint64_t add_expression(ScalarExpression expression);
  // Makes `list` that of `op`.
  void attach(OperandList list, Op& op);

  // Cores may be interleaved or come one after another. An illegal operation (`range`,
  // `misaligned`, `out-of-bounds`) is reported and left out, and false is returned.
  bool issue(CoreIndex core, Op op, FrameId frame = FrameId::None);

  [[nodiscard]] const CoreState& state(CoreIndex core) const { return cores_[core].state; }
  // The core waits on S for something that only a later instruction could give: a deadlock.
  [[nodiscard]] bool stuck(CoreIndex core) const { return cores_[core].sequencer.stuck(); }
  // The trace so far; until `finish`, its `order` only grows at the end.
  Trace& trace() { return trace_; }
  [[nodiscard]] const Diagnostics& diagnostics() const { return findings_.diagnostics(); }

  // Starts a launch on the first `blocks` cores, after any that is under way. False, with nothing
  // changed, if that one has deadlocked.
  [[nodiscard]] bool next_launch(CoreIndex blocks);

  // Sorts the order by phase and reports any `deadlock`. Nothing may be issued afterwards.
  Trace finish();

 private:
  struct Core {
    CoreState state;
    Sequencer sequencer;
    std::uint64_t register_writes = 0;
    std::array<std::uint64_t, kScalarRegisters> writes_until_last{};  // 0 if never written
    std::uint64_t deq_scale = encode(DataType::F16, 1);               // as `Op::scalar` has it
    std::uint8_t deq_scale_register = kNoRegister;
    SiteId spoilt_max_min = SiteId::None;  // the last reduction, if it left that register undefined
  };

  static void stamp(Core& core, Op& op);
  void object(Code code, const IssuedOp& issued, Objection objection);
  bool is_legal(const IssuedOp& issued);
  void issue_boundary(CoreIndex core, std::uint32_t phase);
  // The last phase that every core of the launch reaches.
  [[nodiscard]] std::uint32_t common_phase() const;
  [[nodiscard]] std::vector<OpRef> blocked_ops() const;

  Trace trace_;
  std::vector<Core> cores_;
  CoreIndex blocks_;                       // of the launch that is under way
  std::vector<std::uint32_t> boundaries_;  // the last phase of each launch before it
  std::size_t launch_start_ = 0;           // its first stretch
  Findings findings_;
  BoundsChecker bounds_;
};

}  // namespace vusim
