#include "tests/sim/check/naive_checker.h"

#include <algorithm>

#include "tests/support/accesses.h"

namespace vusim {
namespace {

struct Touch {
  bool is_write = false;
  Space space = Space::Ub;
  ByteRange bytes;
};

std::vector<Touch> touches(const Trace& trace, OpRef ref) {
  std::vector<Touch> all;
  for_each_access(trace, ref, [&](Role, bool is_write, Space space, ByteRange bytes) {
    all.push_back({is_write, space, bytes});
  });
  return all;
}

bool drains_every_pipe(const Op& op) {
  return op.opcode == Opcode::SyncAll ||
         (op.opcode == Opcode::PipeBarrier && op.barrier == Pipe::All);
}

bool same_atomic(const Op& a, const Op& b) {
  return is_transfer(a.opcode) && is_transfer(b.opcode) && reads_destination(a) && a.mode == b.mode;
}

struct Sharing {
  bool any = false;
  bool read_after_write = false;
};

Sharing sharing(const Trace& trace, OpRef earlier, OpRef later) {
  Sharing found;
  if (same_atomic(trace[earlier], trace[later])) return found;
  const std::vector<Touch> second = touches(trace, later);
  for (const Touch& a : touches(trace, earlier)) {
    for (const Touch& b : second) {
      if (a.space != b.space || !a.bytes.overlaps(b.bytes)) continue;
      if (a.space == Space::Ub && earlier.core != later.core) continue;
      found.any |= a.is_write || b.is_write;
      found.read_after_write |= a.is_write && !b.is_write;
    }
  }
  return found;
}

}  // namespace

NaiveChecker::NaiveChecker(const Trace& trace) : trace_(trace) {
  for (const Stretch& stretch : trace.order) {
    for (std::uint32_t index = stretch.begin; index < stretch.end; ++index) {
      ops_.push_back({stretch.core, index});
      phases_.push_back(stretch.phase);
    }
  }
  follows_.resize(2 * ops_.size());
  for (std::size_t later = 0; later < ops_.size(); ++later) {
    follows_[start(later)].set(start(later));
    follows_[end(later)].set(end(later));
    for (std::size_t earlier = 0; earlier < later; ++earlier) add_edges(earlier, later);
    edge(start(later), end(later));
  }
}

void NaiveChecker::add_edges(std::size_t earlier, std::size_t later) {
  if (phases_[earlier] < phases_[later]) edge(end(earlier), start(later));
  if (ops_[earlier].core != ops_[later].core) return;
  const Op& a = trace_[ops_[earlier]];
  const Op& b = trace_[ops_[later]];
  if (a.opcode == Opcode::SetFlag && b.opcode == Opcode::WaitFlag && a.flag == b.flag &&
      a.inserted == b.inserted && flag_number(earlier) == flag_number(later)) {
    edge(end(earlier), end(later));
  }
  if (ops_[earlier].index > ops_[later].index) return;

  const bool same_pipe = pipe_of(a) == pipe_of(b);
  const bool a_holds_its_pipe = is_sync(a.opcode) && a.opcode != Opcode::SetFlag;
  const bool b_awaits_its_pipe = b.opcode == Opcode::SetFlag || b.opcode == Opcode::PipeBarrier;
  if (same_pipe) edge(start(earlier), start(later));
  if (a_holds_its_pipe && (same_pipe || pipe_of(a) == Pipe::S)) edge(end(earlier), start(later));
  if ((b_awaits_its_pipe && same_pipe) || drains_every_pipe(b)) edge(end(earlier), end(later));
}

// How many of the same SetFlag or WaitFlag the core has before this one.
int NaiveChecker::flag_number(std::size_t op) const {
  const Op& self = trace_[ops_[op]];
  int number = 0;
  for (std::uint32_t index = 0; index < ops_[op].index; ++index) {
    const Op& other = trace_[OpRef{ops_[op].core, index}];
    const bool same = other.flag == self.flag && other.inserted == self.inserted;
    number += same && other.opcode == self.opcode ? 1 : 0;
  }
  return number;
}

bool NaiveChecker::ordered(std::size_t earlier, std::size_t later) const {
  const bool both_scalar = ops_[earlier].core == ops_[later].core &&
                           pipe_of(trace_[ops_[earlier]]) == Pipe::S &&
                           pipe_of(trace_[ops_[later]]) == Pipe::S;
  return both_scalar || follows_[start(later)][end(earlier)];
}

std::vector<NaiveChecker::Race> NaiveChecker::races() const {
  std::vector<Race> races;
  for (std::size_t later = 0; later < ops_.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      if (ordered(earlier, later)) continue;
      const Sharing shared = sharing(trace_, ops_[earlier], ops_[later]);
      if (!shared.any) continue;
      const Op& a = trace_[ops_[earlier]];
      const Op& b = trace_[ops_[later]];
      Race race{Code::MissingFlag, trace_[b.site].line, trace_[a.site].line};
      if (ops_[earlier].core != ops_[later].core) {
        race = {Code::CoreRace, std::max(race.line, race.related_line),
                std::min(race.line, race.related_line)};
      } else if (pipe_of(a) == pipe_of(b)) {
        race.code = Code::MissingBarrier;
        race.is_error = pipe_of(a) != Pipe::V || shared.read_after_write;
      }
      races.push_back(race);
    }
  }
  return races;
}

// Puts each operation at a random place after the last one that it must follow.
std::vector<OpRef> NaiveChecker::random_order(std::mt19937& random) const {
  std::vector<std::size_t> order;
  for (std::size_t op = 0; op < ops_.size(); ++op) {
    const auto must_follow = std::find_if(order.rbegin(), order.rend(),
                                          [&](std::size_t other) { return ordered(other, op); });
    const auto places = static_cast<std::size_t>(must_follow - order.rbegin()) + 1;
    order.insert(must_follow.base() + random() % places, op);
  }
  std::vector<OpRef> refs;
  for (const std::size_t op : order) refs.push_back(ops_[op]);
  return refs;
}

}  // namespace vusim
