// One operation with all that it touches, worked out once for every check that looks at it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "isa/footprint.h"
#include "isa/trace.h"

namespace vusim::checking {

// The memories, and the two registers that V writes and S reads.
enum class Storage : std::uint8_t { Ub, Gm, Accumulator, MaxMinRegister };
enum class Use : std::uint8_t { Read, Write, AtomicAdd, AtomicMax, AtomicMin };

constexpr Storage storage_of(Space space) { return space == Space::Ub ? Storage::Ub : Storage::Gm; }
constexpr Space space_of(Storage storage) { return storage == Storage::Gm ? Space::Gm : Space::Ub; }
constexpr bool is_register(Storage storage) { return storage >= Storage::Accumulator; }
// Whether their order matters. It does not for two reads, nor for two atomics of one kind.
constexpr bool conflict(Use a, Use b) { return a != b || a == Use::Write; }

struct Access {
  ByteRange bytes;
  Storage storage = Storage::Ub;
  Use use = Use::Read;
  Role role = Role::Dst;
};

// Whether it reads or writes data, as opposed to synchronising or setting a mode.
constexpr bool touches_data(Opcode opcode) {
  return is_vector(opcode) || is_transfer(opcode) ||
         (opcode >= Opcode::GetValue && opcode <= Opcode::GetReduceMaxMinCount);
}

inline bool sums_into_accumulator(const Op& op) {
  return op.opcode == Opcode::WholeReduceSum && op.mode_as<SumTarget>() == SumTarget::Accumulator;
}

inline bool is_atomic(const Op& op) { return is_transfer(op.opcode) && reads_destination(op); }

// Reused from one operation to the next, so that walking a trace does not allocate.
class Step {
 public:
  // For an operation that `touches_data`.
  void load(const Trace& trace, OpRef ref);

  [[nodiscard]] OpRef ref() const { return ref_; }
  [[nodiscard]] const Op& op() const { return *op_; }
  [[nodiscard]] Pipe pipe() const { return pipe_; }
  [[nodiscard]] const Footprint& operator[](Role role) const {
    return footprints_[static_cast<std::size_t>(role)];
  }
  // Reads first, then writes.
  [[nodiscard]] const std::vector<Access>& accesses() const { return accesses_; }

 private:
  void add(const Footprint& footprint, Role role, Use use);
  void add_register_access();

  OpRef ref_;
  const Op* op_ = nullptr;
  Pipe pipe_ = Pipe::S;
  std::array<Footprint, kRoles.size()> footprints_;
  std::vector<Access> accesses_;
};

}  // namespace vusim::checking
