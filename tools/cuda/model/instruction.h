// A resolved instruction as the replay kernel sees it, and the memory that the kernel works on.
#pragma once

#include <cstdint>

#include "tools/cuda/model/number.h"

namespace vusim::reference {

constexpr unsigned kBlockBytes = 32;
constexpr unsigned kBlocksPerRepeat = 8;
constexpr unsigned kRepeatBytes = kBlockBytes * kBlocksPerRepeat;
constexpr unsigned kCompareBytes = 16;
constexpr unsigned kListedBlocks = 16;
constexpr unsigned kMergedLists = 4;
constexpr uint64_t kUbBytes = uint64_t{192} << 10;
constexpr uint64_t kGmBytes = uint64_t{16} << 30;

enum class Space : uint8_t { Ub, Gm };
enum class MaskMode : uint8_t { Normal, Counter };
enum class Order : uint8_t { ValueIndex, IndexValue, Value, Index };
enum class Comparison : uint8_t { Lt, Le, Gt, Ge, Eq, Ne };
enum class HighHalf : uint8_t { None, Src, Dst, Both };

// How an instruction walks memory.
enum class Family : uint8_t {
  Elementwise,
  PairReduce,
  BlockReduce,
  WholeReduce,
  Compare,
  CompareToRegister,
  Brcb,
  Gatherb,
  GatherMask,
  Transpose,
  TransData,
  Sort32,
  MrgSort,
  DataCopy,
  DataCopyPad,
  SetValue,
  GetValue,
  GetAccVal,
  GetMaxMin,
  GetRsvdCnt,
  GetMrgSortResult,
  GetCmpMask,
  SetCmpMask,
};

// What it computes from the elements; for a DataCopy, how they meet what is already there.
enum class Operation : uint8_t {
  Copy,
  Add,
  Sub,
  Mul,
  Div,
  Max,
  Min,
  AddRelu,
  SubRelu,
  MulAddDst,
  FusedMulAdd,
  Abs,
  Exp,
  Ln,
  Sqrt,
  Rsqrt,
  Reciprocal,
  Relu,
  LeakyRelu,
  And,
  Or,
  Not,
  ShiftLeft,
  ShiftRight,
  Duplicate,
  Cast,
  Select,
  Gather,
};

struct Operand {
  uint64_t address = 0;
  uint16_t block_stride = 1;
  uint16_t repeat_stride = kBlocksPerRepeat;
  Space space = Space::Ub;
  Type type = Type::U8;
  bool present = false;
};

struct Transfer {
  uint64_t src_gap = 0;
  uint64_t dst_gap = 0;
  Bits pad = 0;
  uint32_t bytes = 0;
  uint16_t bursts = 1;
  uint8_t left = 0;
  uint8_t right = 0;
};

// The byte addresses of a TransDataTo5HD or a MrgSort, kept apart so that instructions stay small.
struct AddressLists {
  uint32_t dst[kListedBlocks];
  uint32_t src[kListedBlocks];
  uint32_t lengths[kMergedLists];  // In records; 0 for a list that is not given.
};

struct Instruction {
  Operand dst;
  Operand src0;
  Operand src1;  // When absent, `scalar` takes its place.
  Operand bits;  // When absent, the compare register or `pattern` takes its place.
  Transfer transfer;
  uint64_t mask_hi = 0;
  uint64_t mask_lo = 0;
  Bits scalar = 0;
  uint32_t gather_base = 0;
  uint32_t repeat = 1;
  uint32_t core = 0;
  uint32_t lists = 0;  // An index into the job's lists.
  Family family = Family::Elementwise;
  Operation operation = Operation::Copy;
  MaskMode mask_mode = MaskMode::Normal;
  Order order = Order::ValueIndex;
  Round round = Round::None;
  Comparison comparison = Comparison::Lt;
  HighHalf high = HighHalf::None;
  uint8_t pattern = 0;
  bool stop = false;
  bool saturate = false;
  bool wrap = false;  // a cast to an integer
  bool accumulate = false;
  bool round_shift = false;
  bool reuse_bits = false;
};

// The wider of the two sides sets the lanes in a repeat.
VUSIM_PORTABLE unsigned lanes_per_repeat(const Instruction& in) {
  const unsigned dst = byte_size(in.dst.type);
  const unsigned src = byte_size(in.src0.type);
  return kRepeatBytes / (dst > src ? dst : src);
}

VUSIM_PORTABLE uint64_t whole_blocks(uint64_t bytes) {
  return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
}

// One side of a DataCopy: `length` bytes are touched every `pitch` bytes.
struct Bursts {
  uint64_t address;
  uint64_t length;
  uint64_t pitch;
};

VUSIM_PORTABLE Bursts source_bursts(const Instruction& in) {
  const Transfer& transfer = in.transfer;
  const bool padded = in.family == Family::DataCopyPad && in.src0.space == Space::Ub;
  const uint64_t occupied = padded ? whole_blocks(transfer.bytes) : transfer.bytes;
  return {in.src0.address, transfer.bytes, occupied + transfer.src_gap};
}

VUSIM_PORTABLE Bursts destination_bursts(const Instruction& in) {
  const Transfer& transfer = in.transfer;
  const bool padded = in.family == Family::DataCopyPad && in.dst.space == Space::Ub;
  const unsigned pads = (transfer.left + transfer.right) * byte_size(in.dst.type);
  const uint64_t length = padded ? whole_blocks(transfer.bytes + pads) : transfer.bytes;
  return {in.dst.address, length, length + transfer.dst_gap};
}

// Global memory is sparse: the bytes [begin, end) live at `offset` in one packed array.
struct Extent {
  uint64_t begin;
  uint64_t end;
  uint64_t offset;
};

// Where `address` lives, given that one of the sorted extents holds it.
VUSIM_PORTABLE uint64_t packed_offset(const Extent* extents, uint64_t count, uint64_t address) {
  uint64_t low = 0;
  uint64_t high = count - 1;
  while (low < high) {
    const uint64_t middle = (low + high) / 2;
    if (address < extents[middle].end) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return extents[low].offset + (address - extents[low].begin);
}

struct CoreRegisters {
  Bits accumulator;
  Bits max_min;
  Bits kept;    // By the last GatherMask.
  Bits merged;  // The records that the last MrgSort took, 16 bits for each list.
  uint8_t compare[kCompareBytes];
};

// The layout is part of the protocol.
struct TraceRecord {
  uint32_t instruction;
  uint32_t bytes;
  uint64_t lane;
  uint64_t address;
  Bits bits;
};

constexpr unsigned kNoFault = ~0U;

// The types are those of CUDA's atomic functions.
struct ReplayStatus {
  unsigned long long traced = 0;    // Counts on past the limit.
  unsigned first_fault = kNoFault;  // The first instruction that reached outside the UB.
};

// All pointers are into the back end's memory.
struct ReplayJob {
  const Instruction* instructions;
  uint32_t instruction_count;
  const AddressLists* lists;
  uint8_t* ub;       // kUbBytes for each core.
  uint8_t* staging;  // kUbBytes, for what is read whole before it is written.
  uint8_t* gm;
  const Extent* extents;
  uint64_t extent_count;
  CoreRegisters* registers;
  Bits* values;  // For each instruction, what it read into a scalar register.
  ReplayStatus* status;
  TraceRecord* trace;
  uint64_t trace_capacity;
  uint32_t trace_from;
};

}  // namespace vusim::reference
