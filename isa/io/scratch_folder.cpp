#include "isa/io/scratch_folder.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace vusim {

ScratchFolder::ScratchFolder(std::string_view purpose) {
  for (const char* parent : std::array<const char*, 3>{std::getenv("TMPDIR"), "/tmp", "."}) {
    if (parent == nullptr || *parent == '\0') continue;
    std::string folder = fmt::format("{}/vusim-{}-XXXXXX", parent, purpose);
    if (mkdtemp(folder.data()) == nullptr) continue;
    path_ = folder;
    return;
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace vusim
