// The Unified Buffer's bank map.
#pragma once

#include "isa/numbers/units.h"

namespace vusim {

inline constexpr int kBankGroups = 16;
inline constexpr int kBankRows = 128;

// Two reads, or two writes, collide when they share a group; a read and a write when they share a
// bank.
struct BankAddress {
  int group = 0;
  int row = 0;
  int bank = 0;
};

constexpr BankAddress bank_of(Bytes address) {
  // Unsigned, so that these divisions are shifts: the bank stepper comes here for every block.
  const auto block = static_cast<unsigned>(address.count() >> 5);
  const auto group = static_cast<int>(block % kBankGroups);
  return {group, static_cast<int>(block / kBankGroups % kBankRows),
          group + kBankGroups * static_cast<int>(block / (kBankGroups * kBankRows))};
}

}  // namespace vusim
