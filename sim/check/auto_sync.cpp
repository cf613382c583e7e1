#include "sim/check/auto_sync.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <tuple>

#include "sim/check/ordering/access_history.h"

namespace vusim {
namespace checking {
namespace {

// A V barrier if the two pipes are the same, and otherwise a flag pair.
struct Sync {
  std::uint32_t before = 0;  // the index of the dependent operation
  Pipe from = Pipe::V;
  Pipe to = Pipe::V;
};

bool compiler_orders(Pipe from, Pipe to) {
  return from == to ? to == Pipe::V : from == Pipe::S || to == Pipe::S;
}

// Works out what one core lacks.
class SyncFinder {
 public:
  SyncFinder(const Trace& trace, CoreIndex core, std::vector<Sync>& syncs)
      : trace_(trace), core_(core), syncs_(syncs) {}

  void visit(std::uint32_t index, Step& step) {
    const OpRef ref{core_, index};
    const Op& op = trace_[ref];
    const Stamp stamp = stamp_of(index);
    if (touches_data(op.opcode)) {
      step.load(trace_, ref);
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
      syncs_.push_back({index, from, to});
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
  PipeClocks clocks_;
  AccessHistory history_;
  std::array<std::uint32_t, kPipeCount> next_to_run_{};  // no earlier index has yet to run
};

// By core, in program order.
std::vector<std::vector<Sync>> find_syncs(const Trace& trace) {
  std::vector<std::vector<Sync>> syncs(trace.cores.size());
  std::vector<Stretch> stretches = trace.order;
  std::stable_sort(stretches.begin(), stretches.end(),
                   [](const Stretch& a, const Stretch& b) { return a.core < b.core; });
  Step step;
  for (auto stretch = stretches.begin(); stretch != stretches.end();) {
    const CoreIndex core = stretch->core;
    SyncFinder finder(trace, core, syncs[core]);
    for (; stretch != stretches.end() && stretch->core == core; ++stretch) {
      for (std::uint32_t index = stretch->begin; index < stretch->end; ++index) {
        finder.visit(index, step);
      }
    }
    std::stable_sort(syncs[core].begin(), syncs[core].end(),
                     [](const Sync& a, const Sync& b) { return a.before < b.before; });
  }
  return syncs;
}

class InsertionList {
 public:
  void count(const Sync& sync, SiteId site) {
    const auto [entry, is_new] = index_.try_emplace({site, sync.from, sync.to}, list_.size());
    if (is_new) {
      list_.push_back({site, sync.from == sync.to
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
std::vector<std::uint32_t> insert_syncs(OpList& ops, const std::vector<Sync>& syncs,
                                        InsertionList& insertions) {
  OpList synced;
  std::vector<std::uint32_t> starts;
  starts.reserve(ops.size() + 1);
  auto sync = syncs.begin();
  for (std::uint32_t index = 0; index < ops.size(); ++index) {
    starts.push_back(static_cast<std::uint32_t>(synced.size()));
    for (; sync != syncs.end() && sync->before == index; ++sync) {
      append_sync(synced, *sync, ops[index], ops.frame(index));
      insertions.count(*sync, ops[index].site);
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
  const auto syncs = checking::find_syncs(trace);
  checking::InsertionList insertions;
  checking::Starts starts(trace.cores.size());
  for (CoreIndex core = 0; core < trace.cores.size(); ++core) {
    if (syncs[core].empty()) continue;
    starts[core] = checking::insert_syncs(trace.cores[core], syncs[core], insertions);
  }
  checking::renumber(trace, starts);
  return {std::move(trace), insertions.take()};
}

}  // namespace vusim
