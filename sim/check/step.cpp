#include "sim/check/step.h"

#include "isa/trace/dataflow.h"

namespace vusim::checking {
namespace {

Use atomic_use(const Op& op) {
  const auto mode = op.mode_as<AtomicMode>();
  if (mode == AtomicMode::Add) return Use::AtomicAdd;
  return mode == AtomicMode::Max ? Use::AtomicMax : Use::AtomicMin;
}

}  // namespace

void Step::load(const Trace& trace, OpRef ref) {
  ref_ = ref;
  op_ = &trace[ref];
  pipe_ = pipe_of(*op_);
  count_ = 0;
  footprints_ = footprints_of(*op_);
  std::ranges::transform(footprints_, extents_.begin(), &Footprint::extent);

  for (const Role role : {Role::Src0, Role::Src1, Role::Bits}) add(role, Use::Read);
  scatters_ = is_scattered(*op_, Role::Src0) || is_scattered(*op_, Role::Dst);
  if (scatters_) {
    add_scattered(trace, Role::Src0, Use::Read);
    add_scattered(trace, Role::Dst, Use::Write);
  }
  if (is_atomic(*op_)) {
    add(Role::Dst, atomic_use(*op_));
  } else {
    if (reads_destination(*op_)) add(Role::Dst, Use::Read);
    add(Role::Dst, Use::Write);
  }
  add_register_access();
}

inline void Step::add(Role role, Use use) {
  const Footprint& footprint = (*this)[role];
  if (footprint.empty()) return;
  accesses_[count_++] = {extent(role), storage_of(footprint.space), use, role};
}

void Step::add_scattered(const Trace& trace, Role role, Use use) {
  if (!is_scattered(*op_, role)) return;
  std::vector<ByteRange>& runs = role == Role::Dst ? scattered_dst_ : scattered_src_;
  runs = scattered_runs(trace, ref_, role);
  if (runs.empty()) return;
  ByteRange& extent = extents_[static_cast<std::size_t>(role)] = runs.front();
  for (const ByteRange run : runs) extent = hull(extent, run);
  accesses_[count_++] = {extent, Storage::Ub, use, role};
}

void Step::add_register_access() {
  constexpr ByteRange kWhole{Bytes{0}, Bytes{1}};
  const std::optional<Latch> latch = instruction(op_->opcode).traits.latch;
  if (!latch) return;
  if (pipe_ == Pipe::S) {
    accesses_[count_++] = {kWhole, storage_of(*latch), Use::Read, Role::Src0};
  } else if (count_ > 0 && (*latch != Latch::Accumulator || sums_into_accumulator(*op_))) {
    accesses_[count_++] = {kWhole, storage_of(*latch), Use::Write, Role::Dst};
  }
}

}  // namespace vusim::checking
