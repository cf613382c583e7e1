#include "sim/check/step.h"

#include "isa/dataflow.h"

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
  accesses_.clear();
  for (const Role role : kRoles) {
    footprints_[static_cast<std::size_t>(role)] = footprint_of(*op_, role);
  }

  for (const Role role : {Role::Src0, Role::Src1, Role::Bits}) add((*this)[role], role, Use::Read);
  if (op_->opcode == Opcode::Gather) {
    for (const ByteRange run : gathered_runs(trace, ref)) {
      accesses_.push_back({run, Storage::Ub, Use::Read, Role::Src0});
    }
  }
  const Footprint& written = (*this)[Role::Dst];
  if (!reads_destination(*op_)) {
    add(written, Role::Dst, Use::Write);
  } else if (is_transfer(op_->opcode)) {
    add(written, Role::Dst, atomic_use(*op_));
  } else {
    add(written, Role::Dst, Use::Read);
    add(written, Role::Dst, Use::Write);
  }
  add_register_access();
}

void Step::add(const Footprint& footprint, Role role, Use use) {
  const std::size_t first = accesses_.size();
  footprint.for_each_run([&](ByteRange run) {
    if (accesses_.size() > first && accesses_.back().bytes.end == run.begin) {
      accesses_.back().bytes.end = run.end;
    } else {
      accesses_.push_back({run, storage_of(footprint.space), use, role});
    }
  });
}

void Step::add_register_access() {
  constexpr ByteRange kWhole{Bytes{0}, Bytes{1}};
  const Opcode opcode = op_->opcode;
  const bool runs = !(*this)[Role::Src0].empty();
  if (opcode == Opcode::GetAccVal) {
    accesses_.push_back({kWhole, Storage::Accumulator, Use::Read, Role::Src0});
  } else if (opcode == Opcode::GetReduceMaxMinCount) {
    accesses_.push_back({kWhole, Storage::MaxMinRegister, Use::Read, Role::Src0});
  } else if (runs && sums_into_accumulator(*op_)) {
    accesses_.push_back({kWhole, Storage::Accumulator, Use::Write, Role::Dst});
  } else if (runs && (opcode == Opcode::WholeReduceMax || opcode == Opcode::WholeReduceMin)) {
    accesses_.push_back({kWhole, Storage::MaxMinRegister, Use::Write, Role::Dst});
  }
}

}  // namespace vusim::checking
