#include "tools/ascendc/driver/dependencies.h"

namespace vusim::cc {

namespace fs = std::filesystem;

void Dependencies::add_own_file(const std::string& path) {
  add_file(path);
  add_header_folder(fs::path(path).parent_path());
  std::error_code ignored;
  own_.insert(fs::canonical(path, ignored));
}

std::vector<std::string> Dependencies::watched_files() const {
  std::set<fs::path> names;  // by which an #include may have asked for one of the files
  for (const fs::path& folder : searched_) {
    for (const std::string& file : files_) {
      const fs::path name = fs::path(file).lexically_relative(folder);
      if (!name.empty() && *name.begin() != "..") names.insert(name);
    }
  }
  std::set<std::string> watched = files_;
  for (const fs::path& folder : searched_) {
    for (const fs::path& name : names) watched.insert(folder / name);
  }
  return {watched.begin(), watched.end()};
}

}  // namespace vusim::cc
