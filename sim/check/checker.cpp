#include "sim/check/checker.h"

#include <algorithm>
#include <memory>

#include "isa/table/op_memo.h"
#include "isa/trace/data_cache.h"
#include "sim/check/initialisation.h"
#include "sim/check/mask_use.h"
#include "sim/check/misread_types.h"
#include "sim/check/ordering/core_ordering.h"
#include "sim/check/ordering/core_races.h"
#include "sim/check/ordering/stale_cache.h"
#include "sim/check/overlap.h"
#include "sim/check/reserved_ub.h"

namespace vusim {
namespace checking {
namespace {

// Walks the trace once and shows each operation to every check that has a use for it.
class Checker {
 public:
  explicit Checker(const Trace& trace)
      : trace_(trace),
        statements_(trace),
        hazards_(trace),
        polled_(trace),
        races_(trace, polled_, hazards_),
        initialisation_(trace, findings_),
        misread_(trace, findings_),
        context_{trace, statements_, hazards_, barriers_, findings_},
        cores_(trace.cores.size()) {}

  CheckReport run() {
    std::uint32_t phase = 0;
    for (const Stretch& stretch : trace_.order) {
      if (stretch.phase != phase) races_.end_phase();
      phase = stretch.phase;
      walk(stretch);
    }
    races_.end_phase();
    check_stale_cache(trace_, polled_, findings_);
    check_results();

    CheckReport report{hazards_.diagnostics(), barriers_.redundant()};
    append(report.diagnostics, findings_.diagnostics());
    append(report.diagnostics, check_reserved_ub(trace_));
    return report;
  }

 private:
  // Made at a core's first operation and freed after its last, since there may be thousands.
  struct Core {
    CoreOrdering ordering;
    MaskUse mask;
    Initialisation::Core undefined;
    MisreadTypes::Core types;
    std::size_t ops_left = 0;
  };

  void walk(const Stretch& stretch) {
    if (stretch.begin == stretch.end) return;
    const OpList& ops = trace_.cores[stretch.core];
    std::unique_ptr<Core>& core = cores_[stretch.core];
    if (!core) core = new_core(stretch.core, ops.size());
    const bool ends_launch = is_launch_boundary(ops[stretch.end - 1]);
    for (std::uint32_t index = stretch.begin; index < stretch.end - (ends_launch ? 1 : 0);
         ++index) {
      visit(*core, {stretch.core, index}, ops[index]);
    }
    core->ops_left -= stretch.end - stretch.begin;
    if (core->ops_left > 0 && !ends_launch) return;
    core->ordering.finish();
    core->mask.finish(statements_);
    if (stretch.core == 0) {
      final_ub_ = std::move(core->undefined.ub);
      misread_.finish(core->types);
    }
    const std::unique_ptr<Core> finished = std::move(core);
    if (finished->ops_left == 0) return;
    core = new_core(stretch.core, finished->ops_left);
    core->undefined.register_writes = std::move(finished->undefined.register_writes);
  }

  std::unique_ptr<Core> new_core(CoreIndex index, std::size_t ops_left) {
    return std::make_unique<Core>(Core{{context_, index},
                                       {trace_, findings_},
                                       initialisation_.new_core(),
                                       misread_.new_core(),
                                       ops_left});
  }

  void visit(Core& core, OpRef ref, const Op& op) {
    if (touches_data(op.opcode)) {
      Step& step = steps_.of(op, [&](Step& fresh) { fresh.load(trace_, ref); });
      step.reissue(trace_, ref);
      core.ordering.access(step);
      if (!trace_.polls.empty()) polled_.access(step, core.ordering.before(step));
      check_overlap(trace_, step, findings_);
      if (is_vector(op.opcode)) core.mask.use_mask(ref, op);
      initialisation_.access(core.undefined, step);
      misread_.access(core.types, step);
      races_.access(step, writes_gm(op) && initialisation_.left_garbage(step));
    } else if (is_sync(op.opcode)) {
      core.ordering.synchronise(ref.index, op);
    } else if (is_mask_write(op.opcode)) {
      core.mask.write_mask(ref, op);
    } else if (op.opcode == Opcode::Scalar) {
      initialisation_.compute_scalar(core.undefined, ref);
    } else if (op.opcode == Opcode::Discard) {
      initialisation_.discard(core.undefined, op);
      MisreadTypes::discard(core.types, op);
    }
  }

  // After a deadlock the outputs are unfinished, which is no news.
  void check_results() {
    std::size_t issued = 0;
    std::size_t ran = 0;
    for (const OpList& ops : trace_.cores) issued += ops.size();
    for (const Stretch& stretch : trace_.order) ran += stretch.end - stretch.begin;
    if (ran < issued) return;
    initialisation_.finish(final_ub_ ? *final_ub_ : initialisation_.new_core().ub);
  }

  const Trace& trace_;
  Statements statements_;
  Findings findings_;
  HazardLog hazards_;
  BarrierUse barriers_;
  PolledOrder polled_;
  CoreRaces races_;
  Initialisation initialisation_;
  MisreadTypes misread_;
  CoreOrdering::Context context_;
  std::vector<std::unique_ptr<Core>> cores_;
  std::optional<UndefinedBytes> final_ub_;  // core 0's
  OpMemo<Step> steps_;
};

}  // namespace
}  // namespace checking

CheckReport check_trace(const Trace& trace) { return checking::Checker(trace).run(); }

}  // namespace vusim
