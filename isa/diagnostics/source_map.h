// Where operations come from: source lines, and the loop iterations and macro calls around them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vusim {

enum class SiteId : std::uint32_t { None = 0xFFFF'FFFF };

// One statement of a program, or one call in a C++ kernel.
struct Site {
  std::string file;
  int line = 0;  // from 1; 0 for the file as a whole
  int column = 0;
  std::string text;                  // the whole line as written
  std::string label;                 // a `.for`'s variable, a region's name, or the macro called
  std::vector<std::string> allowed;  // the codes that an `allow CODE` comment waives here
  std::string function;              // the C++ function that holds the call
  std::size_t comment_at = std::string::npos;  // where in `text` the statement ends
};

// Shared by all the traces of one source, so that a sweep does not copy it.
class SiteTable {
 public:
  SiteId add(Site site) {
    sites_.push_back(std::move(site));
    return static_cast<SiteId>(sites_.size() - 1);
  }
  // `SiteId::None` gives an empty site.
  const Site& operator[](SiteId id) const {
    return id == SiteId::None ? none_ : sites_[static_cast<std::size_t>(id)];
  }
  [[nodiscard]] std::size_t size() const { return sites_.size(); }

 private:
  std::vector<Site> sites_;
  Site none_;
};

enum class FrameId : std::uint32_t { None = 0xFFFF'FFFF };

// One iteration of the loop at `site`, the macro call there, or one entry into the `.region` there.
struct Frame {
  static constexpr std::int64_t kMacroCall = INT64_MIN;
  static constexpr std::int64_t kRegionEntry = INT64_MIN + 1;

  FrameId parent = FrameId::None;
  SiteId site = SiteId::None;
  std::int64_t value = 0;  // the `.for` variable; in other loops the iteration, from 0
};

}  // namespace vusim
