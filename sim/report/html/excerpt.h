// The part of a run that a page holds in full. A short run is held whole. Of a long one it is the
// first and last instructions of each core, and the first execution of each line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/run/result.h"

namespace vusim::html {

class Excerpt {
 public:
  // `sharing` runs divide the page's budget among them.
  Excerpt(const Result& result, int sharing);

  // In order of core and then of program.
  [[nodiscard]] const std::vector<OpRef>& ops() const { return ops_; }
  // In order of file and then of line.
  [[nodiscard]] const std::vector<SiteId>& sites() const { return sites_; }
  // Places in those two lists.
  [[nodiscard]] std::optional<std::size_t> place_of(OpRef op) const;
  [[nodiscard]] std::optional<std::size_t> place_of(SiteId site) const;

  [[nodiscard]] bool has_all_ops() const { return has_all_ops_; }
  [[nodiscard]] bool has_all_sites() const { return has_all_sites_; }

 private:
  static constexpr std::uint32_t kLeftOut = UINT32_MAX;

  void choose_ops(const Result& result, std::size_t budget);
  void choose_sites(const Result& result, std::size_t budget);

  std::vector<OpRef> ops_;
  std::vector<SiteId> sites_;
  std::vector<std::vector<std::uint32_t>> op_places_;  // parallel to `Trace::cores`
  std::vector<std::uint32_t> site_places_;             // by SiteId
  bool has_all_ops_ = true;
  bool has_all_sites_ = true;
};

}  // namespace vusim::html
