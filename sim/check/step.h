// One operation with all that it touches, worked out once for every check that looks at it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "isa/trace/trace.h"
#include "sim/check/range_map.h"

namespace vusim::checking {

// The memories, then the latches in their own order.
enum class Storage : std::uint8_t { Ub, Gm, Accumulator, MaxMin, KeptCount, MergeCounts };
enum class Use : std::uint8_t { Read, Write, AtomicAdd, AtomicMax, AtomicMin };

constexpr Storage storage_of(Space space) { return space == Space::Ub ? Storage::Ub : Storage::Gm; }
constexpr Space space_of(Storage storage) { return storage == Storage::Gm ? Space::Gm : Space::Ub; }
constexpr bool is_register(Storage storage) { return storage >= Storage::Accumulator; }
constexpr std::size_t latch_index(Storage storage) {
  return static_cast<std::size_t>(storage) - static_cast<std::size_t>(Storage::Accumulator);
}
constexpr Storage storage_of(Latch latch) {
  return static_cast<Storage>(static_cast<int>(Storage::Accumulator) + static_cast<int>(latch));
}
static_assert(latch_index(Storage::MergeCounts) + 1 == kLatchCount);
// Whether their order matters. It does not for two reads, nor for two atomics of one kind.
constexpr bool conflict(Use a, Use b) { return a != b || a == Use::Write; }

// One operand's use of a memory or register.
struct Access {
  ByteRange bytes;
  Storage storage = Storage::Ub;
  Use use = Use::Read;
  Role role = Role::Dst;

  [[nodiscard]] Access narrowed_to(ByteRange part) const { return {part, storage, use, role}; }
};

// Whether it reads or writes data, as opposed to synchronising or setting a mode.
constexpr bool touches_data(Opcode opcode) {
  return is_vector(opcode) || is_transfer(opcode) ||
         (opcode >= Opcode::GetValue && opcode < Opcode::Scalar);
}

inline bool sums_into_accumulator(const Op& op) {
  return op.opcode == Opcode::WholeReduceSum && op.mode_as<SumTarget>() == SumTarget::Accumulator;
}

inline bool is_atomic(const Op& op) { return is_transfer(op.opcode) && reads_destination(op); }

class Step {
 public:
  // For an operation that `touches_data`.
  void load(const Trace& trace, OpRef ref);
  // For another issue of the operation that was loaded. Only scattered bytes can differ.
  void reissue(const Trace& trace, OpRef ref) {
    if (scatters_ && ref != ref_) load(trace, ref);
    ref_ = ref;
  }

  [[nodiscard]] OpRef ref() const { return ref_; }
  [[nodiscard]] const Op& op() const { return *op_; }
  [[nodiscard]] Pipe pipe() const { return pipe_; }
  [[nodiscard]] const Footprint& operator[](Role role) const {
    return footprints_[static_cast<std::size_t>(role)];
  }
  [[nodiscard]] ByteRange extent(Role role) const {
    return extents_[static_cast<std::size_t>(role)];
  }
  // Reads first, then writes. Their `bytes` are extents, which may have gaps.
  [[nodiscard]] std::span<const Access> accesses() const { return {accesses_.data(), count_}; }

  // Calls `visit(ByteRange)` for the bytes that one of `accesses` really touches.
  template <class Visit>
  void for_each_run(const Access& access, Visit&& visit) const {
    if (is_register(access.storage)) return visit(access.bytes);
    if (!(*this)[access.role].empty()) return (*this)[access.role].for_each_run(visit);
    for (const ByteRange run : access.role == Role::Dst ? scattered_dst_ : scattered_src_)
      visit(run);
  }

  // Calls `visit(ByteRange, Value)` for the parts of those bytes that have a value in `map`.
  template <class Value, class Visit>
  void for_each_in(const RangeMap<Value>& map, const Access& access, Visit&& visit) const {
    if (map.find(access.bytes) == nullptr) return;
    for_each_run(access, [&](ByteRange run) { map.for_each(run, visit); });
  }

 private:
  static constexpr std::size_t kMaxAccesses = 4;

  void add(Role role, Use use);
  void add_scattered(const Trace& trace, Role role, Use use);
  void add_register_access();

  OpRef ref_;
  const Op* op_ = nullptr;
  Pipe pipe_ = Pipe::S;
  Footprints footprints_;
  std::array<ByteRange, kRoles.size()> extents_;
  bool scatters_ = false;  // an operand has no footprint, but these
  std::vector<ByteRange> scattered_src_;
  std::vector<ByteRange> scattered_dst_;
  std::array<Access, kMaxAccesses> accesses_;
  std::size_t count_ = 0;
};

}  // namespace vusim::checking
