// The architecture's fixed sizes, its memories and its pipes.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "isa/numbers/units.h"

namespace vusim {

inline constexpr Bytes kBlockBytes{32};
inline constexpr int kBlocksPerRepeat = 8;
inline constexpr Bytes kRepeatBytes = kBlockBytes * kBlocksPerRepeat;
inline constexpr int kMaxLanes = 128;
inline constexpr int kMaxRepeats = 255;
inline constexpr int kTileSide = 16;      // of the tile that Transpose turns
inline constexpr int kListedBlocks = 16;  // on each side of a TransDataTo5HD
inline constexpr int kSortLanes = 32;
inline constexpr Bytes kRecordBytes{8};  // a score, and four bytes on its index
inline constexpr int kMostMergedLists = 4;
inline constexpr int kMostListRecords = 4095;
inline constexpr int kEveryLanePattern = 7;  // the last of GatherMaskFixed's
inline constexpr Bytes kUbBytes{192 * 1024};
// Footprints give the compare register an address just past the UB, which no operand can name. So
// hazards, undefined bits and provenance follow it as they follow memory.
inline constexpr ByteRange kCompareRegister{kUbBytes, kUbBytes + Bytes{kMaxLanes / 8}};
inline constexpr Bytes kReservedUbBegin{184 * 1024};  // the vendor library's scratch starts here
inline constexpr Bytes kGmBytes{std::int64_t{16} << 30};
inline constexpr int kScalarRegisters = 32;
inline constexpr int kFlagIds = 8;

enum class Space : std::uint8_t { Ub, Gm };

constexpr std::string_view name_of(Space space) { return space == Space::Ub ? "ub" : "gm"; }
constexpr Bytes capacity_of(Space space) { return space == Space::Ub ? kUbBytes : kGmBytes; }

// `All` is only ever the operand of a PipeBarrier.
enum class Pipe : std::uint8_t { S, V, Mte2, Mte3, All };

inline constexpr std::size_t kPipeCount = 4;
inline constexpr std::array<Pipe, kPipeCount> kPipes{Pipe::S, Pipe::V, Pipe::Mte2, Pipe::Mte3};

constexpr std::size_t index_of(Pipe pipe) { return static_cast<std::size_t>(pipe); }
constexpr std::string_view name_of(Pipe pipe) {
  constexpr std::array<std::string_view, kPipeCount + 1> kNames{"S", "V", "MTE2", "MTE3", "ALL"};
  return kNames[index_of(pipe)];
}

// One event bit: set in pipe `from`, waited for in pipe `to`.
struct Flag {
  Pipe from = Pipe::S;
  Pipe to = Pipe::S;
  std::uint8_t id = 0;

  constexpr bool operator==(const Flag&) const = default;
};

inline constexpr std::size_t kFlagCount = kPipeCount * kPipeCount * kFlagIds;

constexpr std::size_t index_of(Flag flag) {
  return (index_of(flag.from) * kPipeCount + index_of(flag.to)) * kFlagIds + flag.id;
}

}  // namespace vusim
