// Turns a kernel's file and line into a Site, and finds names for buffers in its source text.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "vusim_ascendc/abi.h"

namespace vusim::abi {

class Sites {
 public:
  explicit Sites(const SiteTable& first) : table_(std::make_shared<SiteTable>(first)) {}

  SiteId find(Caller at);
  // The same line, on which one more code is allowed.
  SiteId allowing(SiteId id, Code code);
  [[nodiscard]] bool allows(SiteId id, Code code) const;
  [[nodiscard]] const Site& operator[](SiteId id) const { return (*table_)[id]; }
  [[nodiscard]] std::shared_ptr<const SiteTable> table() const { return table_; }

 private:
  std::shared_ptr<SiteTable> table_;
  // A file's name has an address in each object file, so the first map only speeds up the second.
  std::map<std::pair<const char*, int>, SiteId> by_address_;
  std::map<std::pair<std::string, int>, SiteId> by_name_;
  std::map<std::pair<SiteId, Code>, SiteId> waivers_;
};

// Without its text if that is in a system header.
Site read_site(Caller at);
// Before the code that holds the sources' text is unloaded.
void forget_sources();

// A name for each of the comma-separated expressions or declarations; empty where there is none.
std::vector<std::string> names_in_list(std::string_view list);
// What a line that makes a buffer calls it: `x` in `InitBuffer(x, n)`, `x = Alloc(n)` or `T x(n)`.
std::string declared_name(std::string_view line);

}  // namespace vusim::abi
