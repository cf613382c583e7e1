// An operator in the vendor's layout: which of its files to compile, and where their headers are.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "isa/diagnostics/diagnostic.h"

namespace vusim::cc {

class OperatorFolder {
 public:
  static Expected<OperatorFolder> open(const std::filesystem::path& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  // Words of `vusim cc`; the first is a source.
  [[nodiscard]] const std::vector<std::string>& host_words() const { return host_words_; }
  [[nodiscard]] const std::vector<std::string>& kernel_options() const { return kernel_options_; }

  struct Kernel {
    std::string file;
    std::string function;
    bool is_template = false;
    bool is_conditional = false;  // an `#if` may choose among several heads of it
  };
  // `stem` is the file's name without its extension, if the definition gives one.
  [[nodiscard]] Expected<Kernel> kernel(const std::string& stem) const;

 private:
  std::filesystem::path path_;
  std::string name_;
  std::vector<std::string> host_words_;
  std::vector<std::string> kernel_options_;
};

}  // namespace vusim::cc
