// What the vendor's library asks of a call's operands, which vusim's own sequences would not need.
#pragma once

#include <initializer_list>
#include <string_view>

#include "tools/ascendc/runtime/calls/call.h"

namespace vusim::abi {

struct ScratchUse {
  std::int64_t least = 0;    // bytes that the vendor's size function asks for
  std::int64_t written = 0;  // bytes at the front that its sequence is sure to write
};

void check_scratch(Call& call, std::string_view name, const Local& work, ScratchUse use,
                   std::initializer_list<ByteRange> operands);

// What the vendor's sequence makes of a destination that overlaps a source.
enum class InPlace : std::uint8_t { Works, Unpromised, Wrong };

void check_in_place(Call& call, std::string_view name, InPlace rule, ByteRange dst, ByteRange src);

}  // namespace vusim::abi
