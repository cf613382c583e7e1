// All that a program issues, resolved. Values, hazards and time are each a pass over it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <set>
#include "isa/numbers/scalar.h"
#include "isa/trace/buffer.h"
#include "isa/trace/chunked_vector.h"
#include "isa/trace/op_list.h"

namespace vusim {

// A core of the program (a block, in Ascend C's words). There may be more than the chip has.
using CoreIndex = std::uint32_t;

struct OpRef {
  CoreIndex core = 0;
  std::uint32_t index = 0;  // in that core's program order

  auto operator<=>(const OpRef&) const = default;
};

// An operation with where it was issued, as diagnostics need it.
struct IssuedOp {
  const Op& op;
  CoreIndex core = 0;
  FrameId frame = FrameId::None;
};

// Operations [begin, end) of one core. `phase` counts the SyncAlls that it has passed; a SyncAll
// is the last operation of its phase.
struct Stretch {
  CoreIndex core = 0;
  std::uint32_t phase = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

// What issued a trace. One line of C++ may issue many operations, and may branch on what it reads,
// so the checker's rules and its advice differ.
enum class FrontEnd : std::uint8_t { Assembly, Cpp };

// In a trace of C++, what is read into this register goes on in the kernel's own variables, where
// no operation follows it.
inline constexpr std::uint8_t kCppRegister = kScalarRegisters - 1;

// A pass over a shorter trace is over before another thread would be of help.
#ifndef __EMSCRIPTEN__
inline constexpr std::int64_t kInstructionsWorthAThread = 10'000;
#else
// The playground has no threads, and its std::async would wait for one for ever.
inline constexpr std::int64_t kInstructionsWorthAThread = INT64_MAX;
#endif

struct Trace {
  std::shared_ptr<const SiteTable> sites;
  std::vector<Buffer> buffers;
  std::vector<OpList> cores;  // each in program order
  ChunkedVector<Frame> frames;
  std::vector<ScalarExpression> expressions;
  std::vector<OperandList> operand_lists;
  // One order that the hardware could take: phase after phase, and each core in program order,
  // except that a pipe whose WaitFlag precedes the SetFlag is held back until then. Operations that
  // a deadlock keeps from running are left out.
  std::vector<Stretch> order;
  // What only execution knows, noted by the Machine. For each lane of every repeat, a Gather's
  // offset or a Select's or GatherMask's bit; for each block, a Gatherb's offset; for each record
  // written, the lane that Sort32 took or the list that MrgSort took from.
  std::map<OpRef, std::vector<std::uint32_t>> lane_choices;
  // Of a write to gm that another core has written too, the parts that held its values already.
  std::map<OpRef, std::vector<ByteRange>> rewritten;
  // The lines of a kernel that were seen to read gm again and again, until another core changed it.
  std::set<SiteId> polls;
  FrontEnd front_end = FrontEnd::Assembly;

  const Op& operator[](OpRef ref) const { return cores[ref.core][ref.index]; }
  const Buffer& operator[](BufferId id) const { return buffers[static_cast<std::size_t>(id)]; }
  const Site& operator[](SiteId id) const { return (*sites)[id]; }
  const Frame& operator[](FrameId id) const { return frames[static_cast<std::size_t>(id)]; }

  [[nodiscard]] const OperandList& list_of(const Op& op) const { return operand_lists[op.scalar]; }
  [[nodiscard]] IssuedOp issued(OpRef ref) const {
    return {(*this)[ref], ref.core, cores[ref.core].frame(ref.index)};
  }

  // Calls `visit(OpRef, const Op&)` in `order`.
  template <class Visit>
  void for_each_op(Visit&& visit) const {
    for (const Stretch& stretch : order) {
      const OpList& ops = cores[stretch.core];
      for (std::uint32_t index = stretch.begin; index < stretch.end; ++index) {
        visit(OpRef{stretch.core, index}, ops[index]);
      }
    }
  }

  // Over all cores, without Discards and launch boundaries.
  [[nodiscard]] std::int64_t instruction_count() const;
  // `Raw` if there is none.
  [[nodiscard]] BufferId find_buffer(std::string_view name) const;
  // The last declared buffer that owns the byte; `Raw` if there is none.
  [[nodiscard]] BufferId buffer_at(Space space, Bytes address) const;
};

}  // namespace vusim
