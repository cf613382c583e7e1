#pragma once

#include <algorithm>
#include <filesystem>
#include <vector>

namespace vusim::cc {

// In a fixed order, and not those of its subfolders. A missing folder has none.
inline std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::vector<std::filesystem::path> entries(std::filesystem::directory_iterator(folder, ignored),
                                             {});
  std::ranges::sort(entries);
  return entries;
}

}  // namespace vusim::cc
