// A file that the build compiled into the program; see `vusim_embed` in scripts/cmake.
#pragma once

#include <span>
#include <string_view>

namespace vusim {

struct EmbeddedFile {
  std::string_view name;
  std::string_view content;
};

// Null if there is none of that name.
inline const EmbeddedFile* find_file(std::span<const EmbeddedFile> files, std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return &file;
  }
  return nullptr;
}

}  // namespace vusim
