#include "isa/io/archives.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/diagnostics/spelling.h"
#include "isa/diagnostics/wording.h"
#include "isa/io/conversion.h"

namespace vusim {
namespace {

constexpr std::size_t kMostNamesListed = 12;

std::string list_tensors(const std::vector<std::string>& names) {
  if (names.size() <= kMostNamesListed) return join(names, ", ");
  return fmt::format("{} and {} more",
                     join({names.begin(), names.begin() + kMostNamesListed}, ", "),
                     names.size() - kMostNamesListed);
}

}  // namespace

Expected<std::size_t> TensorRequest::choose(const std::vector<std::string>& names) const {
  if (names.empty()) {
    return data_error(file, "the file holds no tensor",
                      "save one with numpy.savez or safetensors' save_file");
  }
  const auto matches = std::ranges::count(names, name);
  if (matches > 1) {
    return data_error(file, fmt::format("{} tensors are named '{}'", matches, name),
                      "save the file again, with each name once");
  }
  if (matches == 1) return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (or_only_one && names.size() == 1) return std::size_t{0};
  return data_error(
      file, fmt::format("no tensor is named '{}'; the file has {}", name, list_tensors(names)),
      fmt::format("name one, as in {}:{}", file,
                  nearest_name(name, names).value_or(names.front())));
}

Diagnostic TensorRequest::too_large(const std::string& tensor) const {
  return diagnose(Code::Limit, Place{.file = file},
                  fmt::format("the tensor '{}' is larger than the limit of {} bytes", tensor,
                              kMaxDataFileBytes.count()),
                  "save a part of it");
}

}  // namespace vusim
