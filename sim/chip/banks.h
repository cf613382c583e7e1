// The Unified Buffer's bank map.
#pragma once

#include "isa/units.h"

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
  const auto block = static_cast<int>(address.count() >> 5);
  const int group = block % kBankGroups;
  return {group, block / kBankGroups % kBankRows,
          group + kBankGroups * (block / (kBankGroups * kBankRows))};
}

}  // namespace vusim
