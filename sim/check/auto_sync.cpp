#include "sim/check/auto_sync.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <map>
#include <memory>
#include <tuple>

#include "isa/table/op_memo.h"
#include "sim/check/ordering/access_history.h"

namespace vusim {
namespace checking {
namespace {

// A V barrier if the two pipes are the same, and otherwise a flag pair.
struct Sync {
  std::uint32_t before = 0;  // the index of the dependent operation
  Pipe from = Pipe::V;
  Pipe to = Pipe::V;
  SiteId site = SiteId::None;
};

bool compiler_orders(Pipe from, Pipe to) {
  return from == to ? to == Pipe::V : from == Pipe::S || to == Pipe::S;
}

// Works out what one core lacks.
class SyncFinder {
 public:
  SyncFinder(const Trace& trace, CoreIndex core, std::vector<Sync>& syncs)
      : trace_(trace), core_(core), syncs_(syncs) {}

  void visit(std::uint32_t index) {
    const OpRef ref{core_, index};
    const Op& op = trace_[ref];
    const Stamp stamp = stamp_of(index);
    if (touches_data(op.opcode)) {
      Step& step = steps_.of(op, [&](Step& fresh) { fresh.load(trace_, ref); });
      step.reissue(trace_, ref);
      order_after_dependences(step);
      history_.record(step);
    } else if (op.opcode == Opcode::SetFlag) {
      clocks_.set_flag(op, stamp);
    } else if (op.opcode == Opcode::WaitFlag) {
      clocks_.wait_flag(op, stamp);
    } else if (is_sync(op.opcode)) {
      clocks_.barrier(op.opcode == Opcode::SyncAll ? Pipe::All : op.barrier, stamp);
    }
    std::uint32_t& next = next_to_run_[index_of(pipe_of(op))];
    next = std::max(next, index + 1);
  }

 private:
  void order_after_dependences(const Step& step) {
    const Pipe to = step.pipe();
    const std::uint32_t index = step.ref().index;
    const Stamp stamp = stamp_of(index);
    Clock complete = clocks_.before(to, stamp);
    for (const Pipe from : kPipes) {
      if (!compiler_orders(from, to)) complete[from] = kLastStamp;
    }
    Clock needed;
    for (const Dependence& earlier : history_.dependences(trace_, step, complete)) {
      // Nothing inserted here can wait for an operation that is later in the program.
      if (earlier.stamp > stamp) continue;
      needed[earlier.pipe] = std::max(needed[earlier.pipe], earlier.stamp);
    }
    // Data flows from MTE2 through V to MTE3, so a wait for a later stage may cover the earlier.
    for (const Pipe from : {Pipe::S, Pipe::Mte3, Pipe::V, Pipe::Mte2}) {
      if (needed[from] == 0 || needed[from] <= clocks_.before(to, stamp)[from]) continue;
      if (to == Pipe::S && is_held(from, index)) continue;
      if (from == to) {
        clocks_.barrier(to, stamp - 1);
      } else {
        clocks_.flag_pair_before(from, to, stamp);
      }
      syncs_.push_back({index, from, to, step.op().site});
    }
  }

  // Whether the pipe still waits for a flag that the program sets after `index`. To make S wait
  // for it would be a deadlock, so that hazard is left for the checker to report.
  bool is_held(Pipe pipe, std::uint32_t index) {
    std::uint32_t& next = next_to_run_[index_of(pipe)];
    while (next < index && pipe_of(trace_[OpRef{core_, next}]) != pipe) ++next;
    return next < index;
  }

  const Trace& trace_;
  CoreIndex core_;
  std::vector<Sync>& syncs_;
  OpMemo<Step> steps_;
  PipeClocks clocks_;
  AccessHistory history_;
  std::array<std::uint32_t, kPipeCount> next_to_run_{};  // no earlier index has yet to run
};

// In program order.
std::vector<Sync> find_syncs(const Trace& trace, CoreIndex core,
                             const std::vector<Stretch>& stretches) {
  std::vector<Sync> syncs;
  SyncFinder finder(trace, core, syncs);
  for (const Stretch& stretch : stretches) {
    for (std::uint32_t index = stretch.begin; index < stretch.end; ++index) finder.visit(index);
  }
  std::ranges::stable_sort(syncs, {}, &Sync::before);
  return syncs;
}

class InsertionList {
 public:
  void count(const Sync& sync) {
    const auto [entry, is_new] = index_.try_emplace({sync.site, sync.from, sync.to}, list_.size());
    if (is_new) {
      list_.push_back({sync.site, sync.from == sync.to
                                      ? fmt::format("PipeBarrier {}", name_of(sync.to))
                                      : fmt::format("SetFlag {0}_{1}; WaitFlag {0}_{1}",
                                                    name_of(sync.from), name_of(sync.to))});
    }
    ++list_[entry->second].count;
  }
  std::vector<Insertion> take() { return std::move(list_); }

 private:
  std::map<std::tuple<SiteId, Pipe, Pipe>, std::size_t> index_;
  std::vector<Insertion> list_;
};

void append_sync(OpList& ops, const Sync& sync, const Op& dependent, FrameId frame) {
  Op op = make_op(sync.from == sync.to ? Opcode::PipeBarrier : Opcode::SetFlag);
  op.inserted = true;
  op.site = dependent.site;
  if (sync.from != sync.to) {
    op.flag = {sync.from, sync.to, 0};
    ops.push_back(op, frame);
    op.opcode = Opcode::WaitFlag;
  }
  ops.push_back(op, frame);
}

// Gives, for each old index and one more, the new index of the operation or of what was inserted
// before it.
std::vector<std::uint32_t> insert_syncs(OpList& ops, const std::vector<Sync>& syncs) {
  OpList synced;
  std::vector<std::uint32_t> starts;
  starts.reserve(ops.size() + 1);
  auto sync = syncs.begin();
  for (std::uint32_t index = 0; index < ops.size(); ++index) {
    starts.push_back(static_cast<std::uint32_t>(synced.size()));
    for (; sync != syncs.end() && sync->before == index; ++sync) {
      append_sync(synced, *sync, ops[index], ops.frame(index));
    }
    synced.push_back(ops[index], ops.frame(index));
  }
  starts.push_back(static_cast<std::uint32_t>(synced.size()));
  ops = std::move(synced);
  return starts;
}

// By core, and empty for a core that gained nothing.
using Starts = std::vector<std::vector<std::uint32_t>>;

template <class Note>
void renumber(std::map<OpRef, Note>& notes, const Starts& starts) {
  std::map<OpRef, Note> renumbered;
  while (!notes.empty()) {
    auto note = notes.extract(notes.begin());
    OpRef& ref = note.key();
    if (!starts[ref.core].empty()) ref.index = starts[ref.core][ref.index + 1] - 1;
    renumbered.insert(renumbered.end(), std::move(note));
  }
  notes = std::move(renumbered);
}

void renumber(Trace& trace, const Starts& starts) {
  for (Stretch& stretch : trace.order) {
    if (starts[stretch.core].empty()) continue;
    stretch.begin = starts[stretch.core][stretch.begin];
    stretch.end = starts[stretch.core][stretch.end];
  }
  renumber(trace.lane_choices, starts);
  renumber(trace.rewritten, starts);
}

}  // namespace
}  // namespace checking

SyncedTrace auto_sync(Trace trace) {
  std::vector<std::vector<Stretch>> stretches(trace.cores.size());
  for (const Stretch& stretch : trace.order) stretches[stretch.core].push_back(stretch);
  std::vector<std::vector<checking::Sync>> syncs(trace.cores.size());
  checking::Starts starts(trace.cores.size());
  const auto synchronise = [&](std::size_t first, std::size_t end) {
    for (auto core = static_cast<CoreIndex>(first); core < end; ++core) {
      syncs[core] = checking::find_syncs(trace, core, stretches[core]);
      if (!syncs[core].empty())
        starts[core] = checking::insert_syncs(trace.cores[core], syncs[core]);
    }
  };
  // The cores have nothing to do with each other here.
  const std::size_t half =
      trace.instruction_count() < kInstructionsWorthAThread ? 0 : trace.cores.size() / 2;
  std::future<void> first_half;
  if (half > 0) first_half = std::async(synchronise, 0, half);
  synchronise(half, trace.cores.size());
  if (half > 0) first_half.get();

  checking::InsertionList insertions;
  for (const std::vector<checking::Sync>& of_core : syncs) {
    for (const checking::Sync& sync : of_core) insertions.count(sync);
  }
  checking::renumber(trace, starts);
  return {std::move(trace), insertions.take()};
}

}  // namespace vusim
