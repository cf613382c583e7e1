// Collects diagnostics so that a fault inside a loop is reported once, with a count.
#pragma once

#include <map>
#include <tuple>

#include "isa/diagnostics/diagnostic.h"

namespace vusim {

class Findings {
 public:
  // `make()` builds the Diagnostic, and is called only the first time for a code and its lines.
  template <class Make>
  Diagnostic& report(Code code, SiteId site, SiteId related, Make&& make) {
    const auto [entry, first] = seen_.try_emplace({code, site, related}, diagnostics_.size());
    if (first) {
      diagnostics_.push_back(make());
    } else {
      ++diagnostics_[entry->second].count;
    }
    return diagnostics_[entry->second];
  }

  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  std::map<std::tuple<Code, SiteId, SiteId>, std::size_t> seen_;
  Diagnostics diagnostics_;
};

}  // namespace vusim
