// Reports list only so many findings of a kind: an unrolled loop may have one on every line.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "isa/diagnostics/diagnostic.h"

namespace vusim {

inline constexpr std::int64_t kMostFindingsOfAKind = 50;

struct ListedFinding {
  const Diagnostic* finding = nullptr;
  std::int64_t omitted = 0;  // on the last one of its code and severity: how many follow
};

// One cap can serve several lists, such as those of an app's launches.
class FindingCap {
 public:
  // The findings that still fit. They point into `found`.
  std::vector<ListedFinding> admit(const Diagnostics& found);
  // "49,950 more missing-flag errors are not listed", for each kind that went over.
  [[nodiscard]] std::vector<std::string> summary() const;

 private:
  std::map<std::pair<Code, Severity>, std::int64_t> counts_;
};

}  // namespace vusim
