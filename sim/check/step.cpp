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
  if (op_->opcode == Opcode::Gather) add_gathered(trace);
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

void Step::add_gathered(const Trace& trace) {
  gathered_ = gathered_runs(trace, ref_);
  if (gathered_.empty()) return;
  ByteRange extent = gathered_.front();
  for (const ByteRange run : gathered_) extent = hull(extent, run);
  accesses_[count_++] = {extent, Storage::Ub, Use::Read, Role::Src0};
}

void Step::add_register_access() {
  constexpr ByteRange kWhole{Bytes{0}, Bytes{1}};
  const Opcode opcode = op_->opcode;
  const bool runs = !(*this)[Role::Src0].empty();
  if (opcode == Opcode::GetAccVal) {
    accesses_[count_++] = {kWhole, Storage::Accumulator, Use::Read, Role::Src0};
  } else if (opcode == Opcode::GetReduceMaxMinCount) {
    accesses_[count_++] = {kWhole, Storage::MaxMinRegister, Use::Read, Role::Src0};
  } else if (runs && sums_into_accumulator(*op_)) {
    accesses_[count_++] = {kWhole, Storage::Accumulator, Use::Write, Role::Dst};
  } else if (runs && (opcode == Opcode::WholeReduceMax || opcode == Opcode::WholeReduceMin)) {
    accesses_[count_++] = {kWhole, Storage::MaxMinRegister, Use::Write, Role::Dst};
  }
}

}  // namespace vusim::checking
