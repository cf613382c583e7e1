// Unordered conflicts, gathered to one per pair of lines and then put into words.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "sim/check/step.h"

namespace vusim::checking {

struct Hazard {
  OpRef earlier;
  OpRef later;
  Use earlier_use = Use::Write;
  Access access;  // the later operation's, narrowed to the bytes that they share
};

class HazardLog {
 public:
  explicit HazardLog(const Trace& trace) : trace_(trace) {}

  void add(const Hazard& hazard);
  // `missing-barrier`, `missing-flag` and `core-race`, errors first, each kind as first seen.
  [[nodiscard]] Diagnostics diagnostics() const;

 private:
  struct Entry {
    Hazard example;  // the first of the gravest kind
    OpRef last_counted;
    std::int64_t count = 1;
  };

  const Trace& trace_;
  std::map<std::tuple<Code, SiteId, SiteId>, std::size_t> index_;
  std::vector<Entry> entries_;
};

}  // namespace vusim::checking
