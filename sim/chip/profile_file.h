// The text of a chip profile: what it says, before that is checked against a base.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "sim/chip/chip.h"

namespace vusim {

inline constexpr int kProfileFormat = 1;

struct ProfileEntry {
  ChipParameter parameter;  // the texts that the file leaves out are empty
  Place place;
};

struct ProfileFile {
  std::string name;
  std::string base;
  Place base_place;
  std::vector<ProfileEntry> entries;  // in the order of the file
};

// `path` is for diagnostics.
Expected<ProfileFile> parse_profile(const std::string& path, std::string_view text);
std::string print_profile(const ProfileFile& profile);

}  // namespace vusim
