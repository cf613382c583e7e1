// A temporary folder, which goes with all its files also if the process is interrupted.
#pragma once

#include <filesystem>
#include <string_view>

#include "isa/io/interrupts.h"

namespace vusim {

class ScratchFolder {
 public:
  // `purpose` becomes part of its name.
  explicit ScratchFolder(std::string_view purpose);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  // Empty if there is nowhere to make one.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  InterruptGuard guard_;
  std::filesystem::path path_;
};

}  // namespace vusim
