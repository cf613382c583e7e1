#include "isa/trace/sequencer.h"

#include <algorithm>

namespace vusim {

void Sequencer::push(Trace& trace, OpRef ref) {
  if (held_count_ > 0 && stuck()) return;
  const Op& op = trace[ref];
  Queue& queue = held_[index_of(pipe_of(op))];
  if (!queue.empty() || !can_run(op)) {
    queue.ops.push_back(ref.index);
    ++held_count_;
    return;
  }
  run(trace, ref, op);
  if (held_count_ > 0 && op.opcode == Opcode::SetFlag) release(trace, ref.core);
}

std::vector<std::uint32_t> Sequencer::blocked() const {
  std::vector<std::uint32_t> heads;
  for (const Queue& queue : held_) {
    if (!queue.empty()) heads.push_back(queue.ops[queue.next]);
  }
  std::ranges::sort(heads);
  return heads;
}

bool Sequencer::can_run(const Op& op) const {
  if (op.opcode == Opcode::WaitFlag) return unconsumed_sets_[index_of(op.flag)] > 0;
  const bool drains =
      op.opcode == Opcode::SyncAll || (op.opcode == Opcode::PipeBarrier && op.barrier == Pipe::All);
  return !drains || held_count_ == 0;
}

void Sequencer::run(Trace& trace, OpRef ref, const Op& op) {
  Stretch* last = trace.order.empty() ? nullptr : &trace.order.back();
  if (last != nullptr && last->core == ref.core && last->phase == phase_ &&
      last->end == ref.index) {
    ++last->end;
  } else {
    trace.order.push_back({ref.core, phase_, ref.index, ref.index + 1});
  }
  if (op.opcode == Opcode::SetFlag) ++unconsumed_sets_[index_of(op.flag)];
  if (op.opcode == Opcode::WaitFlag) --unconsumed_sets_[index_of(op.flag)];
  if (op.opcode == Opcode::SyncAll) ++phase_;
}

// Always takes the earliest operation that can run, to stay as near program order as possible.
void Sequencer::release(Trace& trace, CoreIndex core) {
  while (true) {
    Queue* earliest = nullptr;
    for (Queue& queue : held_) {
      if (queue.empty() || !can_run(trace[OpRef{core, queue.ops[queue.next]}])) continue;
      if (earliest == nullptr || queue.ops[queue.next] < earliest->ops[earliest->next]) {
        earliest = &queue;
      }
    }
    if (earliest == nullptr) return;
    const OpRef ref{core, earliest->ops[earliest->next++]};
    --held_count_;
    if (earliest->empty()) *earliest = {};
    run(trace, ref, trace[ref]);
  }
}

}  // namespace vusim
