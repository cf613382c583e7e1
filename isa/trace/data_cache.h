// How a trace tells of the scalar unit's data cache, through which it reaches global memory.
#pragma once

#include "isa/table/op.h"

namespace vusim {

inline constexpr Bytes kDataCacheLineBytes{64};

// The mode of a Discard. One that cleans has no bytes of its own, only the address of its line.
enum class Cleaning : std::uint8_t { None, Line, Everything };

constexpr Bytes data_cache_line_at(Bytes address) {
  return address - address % kDataCacheLineBytes;
}

// A bit for each byte of the line that lies in `bytes`.
constexpr std::uint64_t bytes_in_line(Bytes line, ByteRange bytes) {
  const auto below = [&](Bytes end) {
    const std::int64_t count = (end - line).count();
    if (count >= kDataCacheLineBytes.count()) return ~std::uint64_t{0};
    return count <= 0 ? 0 : (std::uint64_t{1} << count) - 1;
  };
  return below(bytes.end) & ~below(bytes.begin);
}

inline bool reads_gm(const Op& op) {
  return op[Role::Src0].space == Space::Gm && touches_memory(op.opcode);
}
inline bool writes_gm(const Op& op) {
  return op[Role::Dst].space == Space::Gm && touches_memory(op.opcode);
}

// A GetValue or a SetValue goes past the cache if its `Burst::cache` is off.
inline bool uses_data_cache(const Op& op) {
  return !is_transfer(op.opcode) && (reads_gm(op) || writes_gm(op)) &&
         op.burst.cache == CacheUse::On;
}

inline Cleaning cleaning_of(const Op& op) {
  return op.opcode == Opcode::Discard ? op.mode_as<Cleaning>() : Cleaning::None;
}

}  // namespace vusim
