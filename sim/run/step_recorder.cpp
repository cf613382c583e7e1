#include "sim/run/step_recorder.h"

#include <algorithm>

#include "isa/table/footprint.h"
#include "isa/trace/data_cache.h"

namespace vusim {
namespace {

constexpr Bytes kLongestPiece = kRepeatBytes * 16;

}  // namespace

std::vector<std::byte> StepRecorder::snapshot(CoreIndex core, Space space, Bytes address,
                                              Bytes size) {
  std::vector<std::byte> bytes(size.count());
  machine_.read(core, space, address, bytes);
  budget_ -= size;
  return bytes;
}

void StepRecorder::run() {
  const bool several_cores = trace_.cores.size() > 1;
  while (budget_ > Bytes{0} || several_cores) {
    const std::optional<OpRef> ref = machine_.take_next();
    if (!ref) return;
    const bool watched = several_cores && writes_gm(trace_[*ref]);
    if (watched) rewrites_.before(*ref);
    budget_ > Bytes{0} ? execute(*ref) : machine_.execute(*ref);
    if (watched) rewrites_.after(*ref);
  }
  machine_.run();
}

void StepRecorder::execute(OpRef ref) {
  const Op& op = trace_[ref];
  if (!touches_memory(op.opcode)) return machine_.execute(ref);
  StepValues& step = steps_.emplace_back(StepValues{ref, {}});
  for (const Role role : kRoles) {
    const ByteRange extent = footprint_of(op, role).extent();
    if (extent.empty()) continue;
    const Bytes size = std::min(extent.size(), kLongestPiece);
    step.pieces.push_back(
        {role, extent.begin, snapshot(ref.core, op[role].space, extent.begin, size), {}});
  }
  machine_.execute(ref);
  for (StepValues::Piece& piece : step.pieces) {
    if (piece.role != Role::Dst) continue;
    piece.after =
        snapshot(ref.core, op[Role::Dst].space, piece.address, Bytes{std::ssize(piece.before)});
  }
}

void follow_insertions(std::vector<StepValues>& steps, const Trace& synced) {
  std::vector<std::vector<std::uint32_t>> new_index(synced.cores.size());
  for (StepValues& step : steps) {
    std::vector<std::uint32_t>& known = new_index[step.op.core];
    const OpList& ops = synced.cores[step.op.core];
    for (auto next = known.empty() ? 0 : known.back() + 1; known.size() <= step.op.index; ++next) {
      if (!ops[next].inserted) known.push_back(next);
    }
    step.op.index = known[step.op.index];
  }
}

}  // namespace vusim
