// Executes operations while keeping the bytes that they touch, until a budget is spent.
#pragma once

#include <vector>

#include "isa/machine/machine.h"
#include "sim/run/result.h"
#include "sim/run/rewrite_watch.h"

namespace vusim {

class StepRecorder {
 public:
  StepRecorder(Machine& machine, Trace& trace, Bytes budget)
      : machine_(machine), trace_(trace), budget_(budget), rewrites_(machine, trace) {}

  // As `Machine::run`, and notes `Trace::rewritten`.
  void run();
  std::vector<StepValues> take_steps() { return std::move(steps_); }

 private:
  void execute(OpRef ref);
  std::vector<std::byte> snapshot(CoreIndex core, Space space, Bytes address, Bytes size);

  Machine& machine_;
  const Trace& trace_;
  Bytes budget_;
  RewriteWatch rewrites_;
  std::vector<StepValues> steps_;
};

// Points the steps at the same operations in a trace that auto-sync has added to.
void follow_insertions(std::vector<StepValues>& steps, const Trace& synced);

}  // namespace vusim
