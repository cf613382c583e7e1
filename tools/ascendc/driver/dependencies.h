// The files on which a build depends, so that the cache can tell when to build again.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace vusim::cc {

class Dependencies {
 public:
  void add_file(const std::string& path) { files_.insert(path); }
  // A source or a header of the user's, beside which includes are looked for.
  void add_own_file(const std::string& path);
  void add_header_folder(const std::filesystem::path& folder) { searched_.insert(folder); }

  [[nodiscard]] const std::set<std::string>& files() const { return files_; }
  // With the missing files that would have been included instead.
  [[nodiscard]] std::vector<std::string> watched_files() const;
  [[nodiscard]] std::vector<std::string> own_files() const { return {own_.begin(), own_.end()}; }

 private:
  std::set<std::string> files_;
  std::set<std::filesystem::path> own_;
  std::set<std::filesystem::path> searched_;
};

}  // namespace vusim::cc
