// What one core holds: its Unified Buffer and its registers.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "isa/numbers/scalar.h"
#include "isa/table/instruction_table.h"

namespace vusim {

// What the last instruction that filled a latch left there.
struct LatchValue {
  DataType type = DataType::F32;
  ElementBits value = 0;
  std::int64_t index = 0;
};

struct CoreMemory {
  // Grows to the highest address in use, so that a small program does not clear 192 KiB.
  std::vector<std::byte> ub;
  std::array<Number, kScalarRegisters> registers{};
  // Every register write in order: an instruction held back in its queue still uses the value that
  // it was issued with.
  std::vector<Number> register_history;
  std::array<LatchValue, kLatchCount> latches;
  ElementBits last_read = 0;

  LatchValue& operator[](Latch latch) { return latches[static_cast<std::size_t>(latch)]; }

  // Makes the bytes below `end` addressable, up to the end of their block.
  void reach(Bytes end) {
    constexpr Bytes kGrowth{4096};
    if (end.count() > std::ssize(ub)) ub.resize(align_up(end, kGrowth).count());
  }
  std::byte* at(Bytes address) { return ub.data() + address.count(); }
};

}  // namespace vusim
