// One resolved operation: an instruction with its addresses, its strides and the mask in force.
// A front end fills in what the program wrote; `TraceBuilder` adds the state that the core is in.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <vector>
#include "isa/diagnostics/source_map.h"
#include "isa/numbers/data_type.h"
#include "isa/numbers/mask.h"
#include "isa/table/geometry.h"
#include "isa/table/opcode.h"

namespace vusim {

// `Raw` is an address given as a number, which is bounded only by its memory.
enum class BufferId : std::uint16_t { Raw = 0xFFFF };

struct Operand {
  Bytes address;
  // In 32-byte blocks; but a reduction's destination repeat stride counts `result_unit`s.
  std::uint16_t block_stride = 1;
  std::uint16_t repeat_stride = kBlocksPerRepeat;
  BufferId buffer = BufferId::Raw;
  Space space = Space::Ub;
  DataType type = DataType::F32;

  bool operator==(const Operand&) const = default;
};

// Gather's offsets and Sort32's indices are `Src1`; Select's and GatherMask's bits are `Bits`.
enum class Role : std::uint8_t { Dst, Src0, Src1, Bits };

inline constexpr std::array kRoles{Role::Dst, Role::Src0, Role::Src1, Role::Bits};

// Each enumeration lists its default first, so a zeroed `Op::mode` is always the default.
enum class ReduceOrder : std::uint8_t { ValueIndex, IndexValue, Value, Index };
enum class SumTarget : std::uint8_t { Memory, Accumulator };
enum class CompareMode : std::uint8_t { Lt, Gt, Eq, Le, Ge, Ne };
enum class SelectBits : std::uint8_t { Advance, Reuse };
enum class ShiftRounding : std::uint8_t { Off, On };
enum class Saturating : std::uint8_t { Floats, Integers, Casts };  // which flag is set
enum class HighHalves : std::uint8_t { None, Src, Dst, Both };     // of a TransDataTo5HD on bytes
enum class MergeEnd : std::uint8_t { AllLists, FirstList };        // which must run out
enum class CacheUse : std::uint8_t { On, Off };  // whether a transfer goes through the L2 cache
enum class AtomicMode : std::uint8_t { None, Add, Max, Min };
// A SyncAll of `Launch` scope is no instruction. Every core has one between two launches of a
// trace: it costs nothing, and the cores start afresh behind it.
enum class SyncScope : std::uint8_t { Cores, Launch };
// How a SetVectorMask was written. The builder turns `Length` (in `scalar`) into `mask`.
enum class MaskForm : std::uint8_t { Length, Registers };

inline constexpr std::uint8_t kNoRegister = 0xFF;
// In `Op::scalar`: the register that supplies SCALAR was never written, and reads as 0.
inline constexpr std::uint64_t kNeverWritten = kAllBits;

// The shape of a DataCopy or DataCopyPad; `Op::repeat` counts its bursts.
struct Burst {
  std::uint32_t bytes = 0;
  std::uint32_t src_gap = 0;  // bytes, from the end of one burst to the start of the next
  std::uint32_t dst_gap = 0;
  std::uint8_t left = 0;  // pads, in elements
  std::uint8_t right = 0;
  bool has_pad_value = false;  // in `Op::scalar`; without one the pads are uninitialised
  CacheUse cache = CacheUse::On;

  bool operator==(const Burst&) const = default;
};

// What S runs of a C++ kernel between the previous operation and this one.
struct ScalarWork {
  std::uint32_t steps = 0;       // of the kernel's own code; docs/timing.md says what one is
  std::uint16_t views = 0;       // made with a LocalTensor's `[]`
  std::uint8_t queue_calls = 0;  // AllocTensor, EnQue, DeQue, FreeTensor and InitBuffer
  std::uint8_t set_ups = 0;      // TPipes made

  bool operator==(const ScalarWork&) const = default;
};

struct Op {
  Opcode opcode = Opcode::PipeBarrier;
  // A value of the opcode's enumeration above, or Cast's RoundMode.
  std::uint8_t mode = 0;
  Flag flag;                                   // SetFlag, WaitFlag
  Pipe barrier = Pipe::V;                      // PipeBarrier
  std::uint8_t scalar_register = kNoRegister;  // where SCALAR comes from, if not from `scalar`
  // The registers written. Only GetReduceMaxMinCount uses the second, for its index.
  std::array<std::uint8_t, 2> result_registers{kNoRegister, kNoRegister};
  bool inserted = false;  // by auto-sync; `site` is then that of the operation it precedes
  MaskMode mask_mode = MaskMode::Normal;  // set by the builder
  bool saturate = false;                  // the flag that this result obeys; set by the builder
  std::uint32_t repeat = 1;
  // SCALAR as bits of `scalar_type(op)`. Other uses: SetVectorMask's length, SetSaturationFlag's 0
  // or 1, Gather's base in bytes, Discard's size in bytes, Scalar's index among the trace's
  // expressions, or the index of an `OperandList`. Where a register supplies it, the builder puts
  // here how many register writes the core had issued before the one that is read.
  std::uint64_t scalar = 0;
  // GetValue reads Src0; SetValue and Discard write Dst.
  std::array<Operand, kRoles.size()> operands;
  MaskBits mask;  // set by the builder, but for a SetVectorMask in its `Registers` form
  Burst burst;
  SiteId site = SiteId::None;
  SiteId mask_site = SiteId::None;  // the last mask or mode write; set by the builder
  ScalarWork lead_in;

  bool operator==(const Op& other) const { return std::memcmp(this, &other, sizeof(Op)) == 0; }

  Operand& operator[](Role role) { return operands[static_cast<std::size_t>(role)]; }
  const Operand& operator[](Role role) const { return operands[static_cast<std::size_t>(role)]; }

  template <class Mode>
  [[nodiscard]] Mode mode_as() const {
    return static_cast<Mode>(mode);
  }
  template <class Mode>
  void set_mode(Mode value) {
    mode = static_cast<std::uint8_t>(value);
  }
};

static_assert(std::has_unique_object_representations_v<Op>, "operator== compares its bytes");

// A TransDataTo5HD has 32 operands and a MrgSort up to five, more than an `Op` holds. The trace
// lists them; the `Op` repeats the first of each role. A MrgSort's dst is not listed, and its
// repeat stride counts the records of all its lists.
struct ListedOperand {
  Bytes address;
  std::uint32_t records = 0;  // of a sorted list
  BufferId buffer = BufferId::Raw;
  Role role = Role::Src0;

  bool operator==(const ListedOperand&) const = default;
};

// For a TransDataTo5HD, a block of dst and a block of src in turn.
using OperandList = std::vector<ListedOperand>;

// The list of a TransDataTo5HD whose blocks lie their block strides apart.
OperandList evenly_spaced_blocks(const Op& op);

// An operation with its keys at their defaults. A Cast or a mixed-width Axpy or MulAddDst gets its
// dense narrow side from `set_dense_strides`, once its types are known.
Op make_op(Opcode opcode);
void set_dense_strides(Op& op);

// The pipe in whose queue the operation sits. SyncAll and `PipeBarrier ALL` hold S.
inline Pipe pipe_of(const Op& op) {
  if (is_vector(op.opcode)) return Pipe::V;
  if (is_transfer(op.opcode)) {
    if (op[Role::Src0].space == Space::Gm) return Pipe::Mte2;
    return op[Role::Dst].space == Space::Gm ? Pipe::Mte3 : Pipe::V;
  }
  if (op.opcode == Opcode::SetFlag) return op.flag.from;
  if (op.opcode == Opcode::WaitFlag) return op.flag.to;
  return op.opcode == Opcode::PipeBarrier && op.barrier != Pipe::All ? op.barrier : Pipe::S;
}

inline bool is_launch_boundary(const Op& op) {
  return op.opcode == Opcode::SyncAll && op.mode_as<SyncScope>() == SyncScope::Launch;
}

// A Cast from i32 to f16 multiplies by the last SetDeqScale's factor, which is its SCALAR.
inline bool is_scaled_cast(const Op& op) {
  return op.opcode == Opcode::Cast && op[Role::Src0].type == DataType::I32 &&
         op[Role::Dst].type == DataType::F16;
}

// The type that the instruction computes on: that of its first source, or else its destination's.
inline DataType element_type(const Op& op) {
  const bool writes_only = op.opcode == Opcode::Duplicate || op.opcode == Opcode::SetValue ||
                           op.opcode == Opcode::GetCmpMask;
  return op[writes_only ? Role::Dst : Role::Src0].type;
}

// The type of SCALAR: the element type, but i32 for a shift count and f16 for a Cast's scale.
DataType scalar_type(const Op& op);

}  // namespace vusim
